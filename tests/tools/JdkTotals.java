import java.nio.file.Path;
import java.util.*;
import jdk.jfr.consumer.*;

/**
 * Prints, as JSON, what the JDK's reader adds up for each type of event in a recording: its count,
 * its nanoseconds, each of its fields that can be a weight, and the period that was set for it.
 */
public final class JdkTotals {
    private static final List<String> WEIGHTS =
        List.of("weight", "tlabSize", "allocationSize", "objectSize");

    public static void main(String[] args) throws Exception {
        Map<String, Long> totals = new TreeMap<>();
        Map<Long, String> names = new HashMap<>();
        try (RecordingFile file = new RecordingFile(Path.of(args[0]))) {
            file.readEventTypes().forEach(type -> names.put(type.getId(), type.getName()));
            while (file.hasMoreEvents()) {
                add(totals, names, file.readEvent());
            }
        }
        StringJoiner document = new StringJoiner(",\n", "{\n", "\n}");
        totals.forEach((name, total) -> document.add("\"" + name + "\": " + total));
        System.out.println(document);
    }

    private static void add(Map<String, Long> totals, Map<Long, String> names, RecordedEvent e) {
        String type = e.getEventType().getName();
        totals.merge(type + " count", 1L, Long::sum);
        totals.merge(type + " duration", e.getDuration().toNanos(), Long::sum);
        for (String field : WEIGHTS) {
            if (e.hasField(field) && e.getValue(field) instanceof Number weight) {
                totals.merge(type + " " + field, weight.longValue(), Long::sum);
            }
        }
        if (type.equals("jdk.CPUTimeSample")) {
            totals.merge(type + " weight", e.getDuration("samplingPeriod").toNanos(), Long::sum);
        }
        if (type.equals("jdk.ActiveSetting")) {
            String setting = e.getString("name") + "=" + e.getString("value");
            String key = names.get(e.getLong("id")) + " period";
            if (setting.matches("period=\\d+ ms")) {
                totals.put(key, Long.parseLong(setting.replaceAll("\\D", "")) * 1_000_000);
            } else if (setting.matches("interval=\\d+")) { // async-profiler's, where 0 is 10 ms
                long nanos = Long.parseLong(e.getString("value"));
                totals.put(key, nanos == 0 ? 10_000_000 : nanos);
            }
        }
    }
}
