import one.profiler.Span;

/** Two threads serve requests of 2 to 80 ms inside async-profiler's spans, some of them nested. */
public class Spans {
    static volatile long sink;

    static void spin(long ms) {
        for (long end = System.nanoTime() + ms * 1_000_000; System.nanoTime() < end; )
            sink++;
    }

    static void serve(int number) throws InterruptedException {
        long start = Span.start();
        spin(2 + number % 7 * 3);
        if (number % 5 == 0) {
            long inner = Span.start();
            spin(20);
            Thread.sleep(40);
            Span.end(inner, "tax");
        }
        Span.end(start, number % 2 == 0 ? "/pay" : "/search");
        spin(3);
    }

    static void serveAll(int count) {
        try {
            for (int i = 0; i < count; i++)
                serve(i);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] arguments) {
        int count = Integer.parseInt(arguments[0]);
        one.profiler.AsyncProfiler.getInstance();
        new Thread(() -> serveAll(count), "worker").start();
        serveAll(count);
    }
}
