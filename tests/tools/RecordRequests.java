import java.nio.file.Path;
import java.util.*;
import jdk.jfr.*;
import jdk.jfr.consumer.*;

/** Records requests of two endpoints into a file, and prints their durations as the JDK reads them. */
public class RecordRequests {
    @Name("shop.Request")
    static class Request extends Event {
        @Contextual String route;
    }

    static void backOff() throws InterruptedException {
        Thread.sleep(300);
    }

    static void serve(String route, boolean isSlow) throws InterruptedException {
        Request request = new Request();
        request.route = route;
        request.begin();
        Thread.sleep(1);
        if (isSlow) backOff();
        request.commit();
    }

    public static void main(String[] arguments) throws Exception {
        Path file = Path.of(arguments[0]);
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ThreadSleep").withStackTrace();
            recording.start();
            for (int i = 1; i <= 100; i++) {
                serve("/search", false);
                serve("/pay", i % 10 == 0);
            }
            recording.dump(file);
        }
        for (RecordedEvent event : RecordingFile.readAllEvents(file))
            if (event.hasField("route"))
                System.out.println(event.getString("route") + " " + event.getDuration().toNanos());
    }
}
