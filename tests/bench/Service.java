import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;
import jdk.jfr.*;

/** Answers requests on a pool of threads, for very many events from few stacks. */
final class Service implements Runnable {
    @Name("bench.Request")
    @StackTrace(false)
    static final class Request extends Event {
        String path;
        int bytes;
    }

    record Item(int id, String name, long cents) {}

    private static final List<String> PATHS = List.of("/search", "/cart", "/export");
    private final ExecutorService pool =
        Executors.newFixedThreadPool(16, Thread.ofPlatform().daemon().name("http-", 1).factory());

    @Override
    public void run() {
        CompletableFuture.allOf(IntStream.range(0, 3000)
            .mapToObj(id -> CompletableFuture.runAsync(() -> answer(id), pool))
            .toArray(CompletableFuture[]::new)).join();
    }

    private static void answer(int id) {
        Request request = new Request();
        request.begin();
        request.path = PATHS.get(id % PATHS.size());
        List<Item> items = IntStream.range(id, id + 200).mapToObj(Service::load).toList();
        String body = switch (request.path) {
            case "/search" -> search(items);
            case "/cart" -> cart(items);
            default -> export(items);
        };
        request.bytes = body.getBytes(StandardCharsets.UTF_8).length;
        request.commit();
    }

    private static Item load(int id) {
        return new Item(id, "item-" + Integer.toHexString(id * 7919), id * 31L % 10_000);
    }

    private static String search(List<Item> items) {
        return items.stream().map(item -> item.name().toUpperCase(Locale.ROOT)).sorted()
            .collect(Collectors.joining(","));
    }

    private static String cart(List<Item> items) {
        return items.stream().collect(Collectors.toMap(Item::name, Item::cents)).toString();
    }

    private static String export(List<Item> items) {
        return items.stream().map(Item::toString).collect(Collectors.joining("\n"));
    }
}
