import java.util.*;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.*;
import javax.tools.ToolProvider;

/** Runs javac beside busy threads, for deep and varied stacks. */
final class Compiler implements Runnable {
    private static volatile int sink;
    private final String[] javacArguments;

    Compiler(String[] javacArguments) {
        this.javacArguments = javacArguments;
        for (int id = 0; id < 16; id++) {
            Random random = new Random(id);
            Thread.ofPlatform().daemon().name("busy-" + id).start(() -> keepBusy(random));
        }
    }

    @Override
    public void run() {
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, javacArguments) != 0) {
            throw new IllegalStateException("javac failed");
        }
    }

    private static void keepBusy(Random random) {
        while (true) {
            sink += random.ints(2000, 0, 500).mapToObj(Integer::toString).sorted()
                .collect(Collectors.groupingBy(String::length, Collectors.joining())).hashCode();
            LockSupport.parkNanos(10_000_000);
        }
    }
}
