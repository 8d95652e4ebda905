import java.lang.invoke.*;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.*;
import java.util.zip.Deflater;
import jdk.jfr.Recording;

/** Small programs, each with one fault or none. Usage: Scenarios PROGRAM CPU_SECONDS FILE */
public final class Scenarios {
    private static final MutableCallSite TARIFF = new MutableCallSite(tariff(1));
    private static final MethodHandle CURRENT_TARIFF = TARIFF.dynamicInvoker();
    private static final Random RANDOM = new Random(1);
    private static final byte[] GENOME = randomBases(600), READ = randomBases(600);
    private static final Object[] CACHE = new Object[400_000];
    static volatile long sink;

    public static void main(String[] args) throws Exception {
        Runnable program = program(args[0]);
        long nanos = Long.parseLong(args[1]) * 1_000_000_000;
        try (Recording recording = new Recording()) {
            enableEvents(recording);
            recording.start();
            Thread[] workers = new Thread[args[0].equals("compress") ? 6 : 1];
            for (int i = 0; i < workers.length; i++) {
                workers[i] = new Thread(() -> repeat(program, nanos / workers.length), "job-" + i);
                workers[i].start();
            }
            for (Thread worker : workers) {
                worker.join();
            }
            recording.stop();
            recording.dump(Path.of(args[2]));
        }
    }

    /** None of these holds a path or the environment. */
    private static void enableEvents(Recording recording) {
        recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
        for (String event : List.of("CPULoad", "CodeCacheStatistics")) {
            recording.enable("jdk." + event).withPeriod(Duration.ofSeconds(1));
        }
        for (String event : List.of("JVMInformation", "CPUInformation")) {
            recording.enable("jdk." + event).with("period", "beginChunk");
        }
        for (String event : List.of("ActiveSetting", "GarbageCollection", "CodeCacheFull",
                "CompilationFailure", "Deoptimization")) {
            recording.enable("jdk." + event).withoutStackTrace();
        }
    }

    /** Goes by CPU time, so that a busy machine gives the same amount of work. */
    private static void repeat(Runnable program, long nanos) {
        while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < nanos) {
            program.run();
        }
    }

    private static Runnable program(String name) {
        switch (name) {
            case "align": return () -> sink = align();
            case "nested": return () -> sink = nest(150);
            case "lexer": return () -> times(2000, () -> sink = Generated.lex(sink));
            case "rules": return () -> times(20, () -> sink = Generated.applyRules(sink));
            case "billing": return Scenarios::bill;
            case "cache": return () -> times(20_000, Scenarios::replaceEntry);
            case "compress": return Scenarios::compress;
            default: throw new IllegalArgumentException(name);
        }
    }

    private static void times(int count, Runnable step) {
        for (int i = 0; i < count; i++) {
            step.run();
        }
    }

    private static byte[] randomBases(int count) {
        byte[] bases = new byte[count];
        for (int i = 0; i < count; i++) {
            bases[i] = (byte) "ACGT".charAt(RANDOM.nextInt(4));
        }
        return bases;
    }

    /** The edit distance of two sequences. */
    private static int align() {
        int[] row = new int[READ.length + 1];
        Arrays.setAll(row, i -> i);
        for (byte base : GENOME) {
            advance(row, base);
        }
        return row[READ.length];
    }

    private static void advance(int[] row, byte base) {
        int diagonal = row[0]++;
        for (int i = 1; i < row.length; i++) {
            int gap = (row[i] < row[i - 1] ? row[i] : row[i - 1]) + 1;
            int match = diagonal + (READ[i - 1] == base ? 0 : 1);
            diagonal = row[i];
            row[i] = gap < match ? gap : match;
        }
    }

    private static int nest(int depth) {
        return depth == 0 ? align() : nest(depth - 1) + 1;
    }

    private static MethodHandle tariff(long cents) {
        return MethodHandles.constant(long.class, cents);
    }

    /** Each new tariff throws away the code that was compiled for the old one. */
    private static void bill() {
        times(300, () -> sink = charge(sink));
        TARIFF.setTarget(tariff(RANDOM.nextInt(100)));
    }

    private static long charge(long total) {
        try {
            long cents = (long) CURRENT_TARIFF.invokeExact();
            for (int minute = 0; minute < 3000; minute++) {
                total = total * 31 + (minute ^ cents);
            }
            return total;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static void replaceEntry() {
        CACHE[RANDOM.nextInt(CACHE.length)] = new long[10];
    }

    private static void compress() {
        Deflater deflater = new Deflater(Deflater.BEST_COMPRESSION);
        deflater.setInput(new String(GENOME).concat(new String(READ)).repeat(2000).getBytes());
        deflater.finish();
        for (byte[] out = new byte[1 << 16]; !deflater.finished(); ) {
            sink = deflater.deflate(out);
        }
        deflater.end();
    }
}
