import java.nio.file.Path;
import java.util.*;
import jdk.jfr.consumer.*;

/**
 * Prints, as JSON, what the JDK's reader counts in a recording: the events of each type, and for
 * each type of sample the figures that tests/support/figures.h describes.
 */
public final class JdkFigures {
    private static final List<String> SAMPLE_TYPES = List.of(
        "jdk.CPUTimeSample", "jdk.ExecutionSample", "jdk.FileWrite", "jdk.JavaExceptionThrow",
        "jdk.JavaMonitorEnter", "jdk.NativeMethodSample", "jdk.ObjectAllocationInNewTLAB",
        "jdk.ObjectAllocationSample", "jdk.SocketRead", "jdk.ThreadPark");

    private static final class Tally extends TreeMap<String, Long> {
        void count(String figure) {
            merge(figure, 1L, Long::sum);
        }

        String toJson() {
            StringJoiner members = new StringJoiner(",\n", "{\n", "\n}");
            forEach((figure, count) -> members.add(
                "\"" + figure.replaceAll("[\"\\\\]", "\\\\$0") + "\": " + count));
            return members.toString();
        }
    }

    public static void main(String[] args) throws Exception {
        Map<String, Tally> tallies = new TreeMap<>(Map.of("events", new Tally()));
        for (RecordedEvent event : RecordingFile.readAllEvents(Path.of(args[0]))) {
            String type = event.getEventType().getName();
            tallies.get("events").count(type);
            if (SAMPLE_TYPES.contains(type)) {
                countSample(tallies.computeIfAbsent(type, t -> new Tally()), event.getStackTrace());
            }
        }
        StringJoiner document = new StringJoiner(",\n", "{\n", "\n}\n");
        tallies.forEach((name, tally) -> document.add("\"" + name + "\": " + tally.toJson()));
        System.out.writeBytes(document.toString().getBytes("UTF-8"));
        System.out.flush();
    }

    private static void countSample(Tally tally, RecordedStackTrace stack) {
        tally.count("samples");
        if (stack == null || stack.getFrames().isEmpty()) {
            tally.count("samples_without_stack");
            return;
        }
        if (stack.isTruncated()) {
            tally.count("samples_truncated");
        }
        List<RecordedFrame> frames = stack.getFrames();
        tally.count("leaves " + typeId(frames.get(0)));
        frames.forEach(frame -> tally.count("frames " + typeId(frame)));
        tally.count("self " + label(frames.get(0).getMethod()));
        frames.stream().map(RecordedFrame::getMethod).filter(JdkFigures::isJava)
            .map(JdkFigures::label).distinct().forEach(method -> tally.count("total " + method));
    }

    private static String typeId(RecordedFrame frame) {
        return switch (frame.getType()) {
            case null -> "UNKNOWN";
            case "JIT compiled" -> "JIT_COMPILED";
            case "C++" -> "CPP";
            case String other -> other.toUpperCase(Locale.ROOT);
        };
    }

    /** Profilers give native and kernel code a descriptor that no Java method can have. */
    private static boolean isJava(RecordedMethod method) {
        return method != null && !method.getDescriptor().endsWith(")L;");
    }

    private static String label(RecordedMethod method) {
        if (!isJava(method)) {
            return method == null ? "[unknown]" : method.getName();
        }
        // RecordedClass.getName would rewrite the names of hidden classes.
        String owner = method.getType().getString("name").replace('/', '.');
        return owner + "." + method.getName() + method.getDescriptor();
    }
}
