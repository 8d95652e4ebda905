import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.stream.*;
import javax.tools.ToolProvider;
import jdk.jfr.*;

/**
 * Records javac, for deep and varied stacks, beside busy threads until the recording is large
 * enough. Arguments: the recording, its size in MB, and Java files to compile.
 */
public final class Load {
    private static volatile int sink;

    public static void main(String[] args) throws Exception {
        long wantedBytes = Long.parseLong(args[1]) * 1_000_000;
        String[] javacArguments = Arrays.copyOfRange(args, 2, args.length);
        for (int id = 0; id < 16; id++) {
            Random random = new Random(id);
            Thread.ofPlatform().daemon().name("busy-" + id).start(() -> keepBusy(random));
        }
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            Stream.of("InitialEnvironmentVariable", "InitialSystemProperty", "SystemProcess")
                .forEach(event -> recording.disable("jdk." + event));
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
            recording.enable("jdk.ObjectAllocationInNewTLAB");
            recording.start();
            // The size grows only when a chunk is finished.
            while (recording.getSize() < wantedBytes) {
                if (ToolProvider.getSystemJavaCompiler().run(null, null, null, javacArguments) != 0) {
                    throw new IllegalStateException("javac failed");
                }
            }
            recording.dump(Path.of(args[0]));
        }
    }

    private static void keepBusy(Random random) {
        while (true) {
            sink += random.ints(2000, 0, 500).mapToObj(Integer::toString).sorted()
                .collect(Collectors.groupingBy(String::length, Collectors.joining())).hashCode();
            java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
        }
    }
}
