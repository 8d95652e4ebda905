import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.stream.*;
import jdk.jfr.*;

/**
 * Repeats some work until its recording is large enough. The arguments are the writer ("jvm", or
 * "agent" for one that has been started), the recording, its size in MB, and the work ("service",
 * or "javac" and its arguments).
 */
public final class Load {
    public static void main(String[] args) throws Exception {
        Path file = Path.of(args[1]);
        long wantedBytes = Long.parseLong(args[2]) * 1_000_000;
        boolean isService = args[3].equals("service");
        Runnable work =
            isService ? new Service() : new Compiler(Arrays.copyOfRange(args, 4, args.length));
        if (args[0].equals("agent")) {
            while (Files.size(file) < wantedBytes) {
                work.run();
            }
            return;
        }
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            Stream.of("InitialEnvironmentVariable", "InitialSystemProperty", "SystemProcess")
                .forEach(event -> recording.disable("jdk." + event));
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
            if (isService) {
                recording.enable("jdk.ObjectAllocationSample").with("throttle", "off");
            } else {
                recording.enable("jdk.ObjectAllocationInNewTLAB");
            }
            recording.start();
            // The size grows only when a chunk is finished.
            while (recording.getSize() < wantedBytes) {
                work.run();
            }
            recording.dump(file);
        }
    }
}
