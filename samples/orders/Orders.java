package com.example.shop;

import java.io.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.Deflater;

/** A small order service: workers parse, price, reserve, charge and journal batches of orders. */
public final class Orders {
    public static void main(String[] args) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.parseLong(args[0]));
        Inventory inventory = new Inventory();
        ExecutorService pool = Executors.newCachedThreadPool();
        try (ServerSocket bank = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            List<Future<Long>> workers = new ArrayList<>();
            for (int id = 0; id < 3; id++) {
                pool.submit(() -> Payments.approveAll(bank));
                workers.add(pool.submit(new Worker(id, deadline, inventory, bank)));
            }
            for (Future<Long> worker : workers) {
                worker.get();
            }
        } finally {
            pool.shutdownNow();
        }
    }
}

final class Worker implements Callable<Long> {
    private static final int BATCH = 20_000;
    private final int id;
    private final long deadline;
    private final Inventory inventory;
    private final ServerSocket bank;
    private final Random random;

    Worker(int id, long deadline, Inventory inventory, ServerSocket bank) {
        this.id = id;
        this.deadline = deadline;
        this.inventory = inventory;
        this.bank = bank;
        this.random = new Random(id);
    }

    @Override
    public Long call() throws IOException {
        long revenue = 0;
        try (Payments payments = new Payments(bank); Journal journal = new Journal(id)) {
            while (System.nanoTime() < deadline) {
                List<Order> batch = receive();
                long cents = Pricing.total(batch);
                inventory.reserve(batch);
                payments.charge(cents);
                journal.append(batch);
                revenue += cents;
            }
        }
        return revenue;
    }

    private List<Order> receive() {
        List<Order> batch = new ArrayList<>();
        for (int i = 0; i < BATCH; i++) {
            try {
                batch.add(Order.parse(nextRequest()));
            } catch (NumberFormatException malformed) {
                batch.add(new Order("sku-0", 0, 0));
            }
        }
        return batch;
    }

    private String nextRequest() {
        String quantity = random.nextInt(100_000) == 0 ? "many" : "" + random.nextInt(40);
        return "sku-" + random.nextInt(5000) + ";" + quantity + ";" + random.nextInt(27);
    }
}

final class Order {
    final String sku;
    final int quantity;
    final int country;

    Order(String sku, int quantity, int country) {
        this.sku = sku;
        this.quantity = quantity;
        this.country = country;
    }

    static Order parse(String request) {
        String[] fields = request.split(";");
        return new Order(fields[0], Integer.parseInt(fields[1]), Integer.parseInt(fields[2]));
    }
}

final class Pricing {
    static long total(List<Order> batch) {
        long cents = 0;
        for (Order order : batch) {
            cents += TaxRules.gross(bestPrice(order), order.country);
        }
        return cents;
    }

    private static long bestPrice(Order order) {
        long list = (100L + (order.sku.hashCode() & 0xfff)) * order.quantity;
        long best = list;
        for (int campaign = 1; campaign <= 64; campaign++) {
            best = Math.min(best, discounted(list, campaign));
        }
        return best;
    }

    private static long discounted(long cents, int campaign) {
        return cents - cents % (campaign + 7);
    }
}

/** The recording excludes this from compilation, as a forgotten workaround would. */
final class TaxRules {
    static long gross(long net, int country) {
        long tax = 0;
        for (int band = 0; band <= country / 2; band++) {
            tax += net * (band % 3) / 100;
        }
        return net + tax;
    }
}

final class Inventory {
    private final Map<String, Long> reserved = new TreeMap<>();

    synchronized void reserve(List<Order> batch) {
        for (Order order : batch) {
            reserved.merge(order.sku, (long) order.quantity, Long::sum);
        }
    }
}

final class Payments implements Closeable {
    private final Socket socket;

    Payments(ServerSocket bank) throws IOException {
        socket = new Socket(bank.getInetAddress(), bank.getLocalPort());
    }

    static Void approveAll(ServerSocket bank) throws IOException, InterruptedException {
        try (Socket client = bank.accept()) {
            while (client.getInputStream().readNBytes(Long.BYTES).length > 0) {
                Thread.sleep(12);
                client.getOutputStream().write(1);
            }
        }
        return null;
    }

    void charge(long cents) throws IOException {
        new DataOutputStream(socket.getOutputStream()).writeLong(cents);
        if (socket.getInputStream().read() != 1) {
            throw new IOException("payment declined");
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}

final class Journal implements Closeable {
    private final FileOutputStream file;
    private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    private final byte[] packed = new byte[1 << 18];

    Journal(int id) throws IOException {
        file = new FileOutputStream("journal-" + id);
    }

    void append(List<Order> batch) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Order order : batch) {
            text.append(order.sku).append('=').append(order.quantity).append('\n');
        }
        deflater.reset();
        deflater.setInput(text.toString().getBytes(StandardCharsets.UTF_8));
        deflater.finish();
        while (!deflater.finished()) {
            file.write(packed, 0, deflater.deflate(packed));
        }
    }

    @Override
    public void close() throws IOException {
        deflater.end();
        file.close();
    }
}
