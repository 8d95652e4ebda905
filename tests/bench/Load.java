import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.*;
import javax.tools.ToolProvider;
import jdk.jfr.*;

/**
 * Repeats some work until its recording is large enough. Arguments: the shape, the recording, its
 * size in MB, and what to tell javac, which gives deep and varied stacks.
 */
public final class Load {
    private static volatile int sink;

    public static void main(String[] args) throws Exception {
        Path file = Path.of(args[1]);
        long wantedBytes = Long.parseLong(args[2]) * 1_000_000;
        Runnable javac = () -> compile(Arrays.copyOfRange(args, 3, args.length));
        switch (args[0]) {
            case "many-stacks" -> {
                for (int id = 0; id < 16; id++) {
                    Random random = new Random(id);
                    Thread.ofPlatform().daemon().name("busy-" + id).start(() -> keepBusy(random));
                }
                record(javac, file, wantedBytes, r -> r.enable("jdk.ObjectAllocationInNewTLAB"));
            }
            case "short-events" -> record(new Service(), file, wantedBytes,
                r -> r.enable("jdk.ObjectAllocationSample").with("throttle", "off"));
            case "one-chunk" -> { // an agent records
                Service service = new Service();
                while (Files.size(file) < wantedBytes) {
                    Stream.of(service, javac, javac).parallel().forEach(Runnable::run);
                }
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void record(Runnable work, Path file, long wantedBytes, Consumer<Recording> setUp)
        throws Exception {
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            Stream.of("InitialEnvironmentVariable", "InitialSystemProperty", "SystemProcess")
                .forEach(event -> recording.disable("jdk." + event));
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
            setUp.accept(recording);
            recording.start();
            // The size grows only when a chunk is finished.
            while (recording.getSize() < wantedBytes) {
                work.run();
            }
            recording.dump(file);
        }
    }

    private static void compile(String[] arguments) {
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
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
