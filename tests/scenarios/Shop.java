import java.io.*;
import java.lang.reflect.Proxy;
import java.net.*;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.*;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/**
 * A service with one fault, or with something that only looks like one, on top of healthy work.
 * Tests name lines of this file. Usage: Shop MODE SETTINGS SECONDS FILE
 */
public final class Shop {
    interface Task {
        void run() throws Exception;
    }

    static final class Ledger {}

    static final class Stock {}

    private static final Ledger LEDGER = new Ledger();
    private static final Stock STOCK = new Stock();
    private static final BlockingQueue<Socket> CONNECTIONS = new LinkedBlockingQueue<>();
    private static final ThreadLocal<Socket> OWN_SOCKET = ThreadLocal.withInitial(Shop::connect);
    private static final Deque<Object> KEPT = new ArrayDeque<>();
    private static ServerSocket peer;
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        startHealthyWork();
        Recording recording = new Recording(Configuration.getConfiguration(args[1]));
        disablePrivateAndBulkyEvents(recording);
        recording.start();
        start(args[0]);
        Thread.sleep(1000 * Long.parseLong(args[2]));
        recording.stop();
        recording.dump(Path.of(args[3]));
        System.exit(0);
    }

    static void start(String mode) throws Exception {
        switch (mode) {
        case "lock": serve(6, 5, Shop::charge); break;
        case "pool":
            CONNECTIONS.addAll(List.of(connect(), connect()));
            serve(10, 5, Shop::query);
            break;
        case "peer": serve(4, 5, Shop::quote); break;
        case "pinning": serveOnVirtualThreads(() -> reserve(new Object())); break;
        case "deadlock":
            serve(1, 5, Shop::sell);
            repeat("refunds", 1, 5, Shop::refund);
            break;
        case "heap": serve(1, 5, () -> remember(Integer.MAX_VALUE)); break;
        case "humongous": serve(1, 15, Shop::export); break;
        case "garbage":
            for (int i = 0; i < 1_000_000; i++) KEPT.add(new byte[16]);
            serve(2, 0, Shop::render);
            break;
        case "threads": serve(1, 80, Shop::remind); break;
        case "classes": serve(1, 15, Shop::loadPlugin); break;
        case "exceptions": serve(1, 0, () -> parse("none")); break;
        case "dumps":
            repeat("report", 40, 0, () -> descend(900));
            repeat("watchdog", 1, 30, Shop::watch);
            break;
        /* The look-alikes. */
        case "cache": serve(1, 5, () -> remember(500)); break;
        case "virtual": serveOnVirtualThreads(() -> Thread.sleep(100)); break;
        case "quiet": serve(4, 200, () -> { parse("none"); count(); }); break;
        default: throw new IllegalArgumentException(mode);
        }
    }

    static void charge() throws IOException {
        Socket bank = OWN_SOCKET.get();
        synchronized (LEDGER) {
            ask(bank, 60);
        }
    }

    static void query() throws Exception {
        Socket database = borrowConnection();
        ask(database, 60);
        CONNECTIONS.put(database);
    }

    static Socket borrowConnection() throws InterruptedException {
        return CONNECTIONS.take();
    }

    static void quote() throws IOException {
        ask(OWN_SOCKET.get(), 200);
    }

    static void ask(Socket socket, int millis) throws IOException {
        socket.getOutputStream().write(millis);
        socket.getInputStream().read();
    }

    static void reserve(Object item) throws InterruptedException {
        synchronized (item) {
            Thread.sleep(100);
        }
    }

    static void sell() throws InterruptedException {
        synchronized (STOCK) {
            Thread.sleep(5);
            synchronized (LEDGER) { sink = "sold"; }
        }
    }

    static void refund() throws InterruptedException {
        synchronized (LEDGER) {
            Thread.sleep(5);
            synchronized (STOCK) { sink = "refunded"; }
        }
    }

    static void remember(int limit) {
        KEPT.add(new long[3000]);
        for (int i = 0; i < 4; i++) render();
        if (KEPT.size() > limit) KEPT.remove();
    }

    static void export() {
        sink = new byte[9 << 20];
    }

    static void render() {
        sink = new char[20_000];
    }

    static void remind() {
        KEPT.add(new Timer("reminder"));
    }

    static void loadPlugin() {
        ClassLoader loader = new URLClassLoader(new URL[0]);
        KEPT.add(Proxy.newProxyInstance(loader, new Class[] {Runnable.class}, (p, m, a) -> null));
    }

    static void parse(String quantity) {
        try {
            sink = Integer.parseInt(quantity);
        } catch (NumberFormatException e) {
            sink = e;
        }
    }

    static void descend(int depth) throws InterruptedException {
        if (depth > 0) descend(depth - 1);
        else Thread.sleep(Long.MAX_VALUE);
    }

    static void watch() {
        sink = Thread.getAllStackTraces();
    }

    static void count() throws InterruptedException {
        synchronized (LEDGER) {
            Thread.sleep(8);
        }
    }

    /** An idle pool, a scheduler that feeds it, and a reader that hears little from its peer. */
    static void startHealthyWork() throws IOException {
        peer = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        repeat("peer", 1, 0, () -> {
            Socket client = peer.accept();
            repeat("peer", 1, 0, () -> answer(client));
        });
        ExecutorService mail = Executors.newFixedThreadPool(4);
        Runnable send = () -> sink = new TreeSet<>(List.of("to", "from", "subject")).toString();
        Executors.newScheduledThreadPool(1)
            .scheduleAtFixedRate(() -> mail.execute(send), 0, 250, TimeUnit.MILLISECONDS);
        Socket quiet = quietConnection();
        repeat("keep-alive", 1, 0, () -> quiet.getInputStream().read());
    }

    /** The peer takes as many milliseconds as it is asked to. */
    static void answer(Socket client) throws Exception {
        Thread.sleep(client.getInputStream().read());
        client.getOutputStream().write(0);
    }

    static Socket quietConnection() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
            repeat("heartbeat", 1, 3000, () -> client.getOutputStream().write(0));
            return server.accept();
        }
    }

    static Socket connect() {
        try {
            return new Socket(peer.getInetAddress(), peer.getLocalPort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void serve(int threads, int pauseMillis, Task request) {
        repeat("http", threads, pauseMillis, request);
    }

    /** By reflection, so that JDK 11 can compile this file. */
    static void serveOnVirtualThreads(Task request) throws Exception {
        Executor executor =
            (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        for (int i = 0; i < 8; i++) executor.execute(() -> loop(5, request));
    }

    static void repeat(String pool, int threads, int pauseMillis, Task task) {
        for (int i = 1; i <= threads; i++) {
            new Thread(() -> loop(pauseMillis, task), pool + "-" + i).start();
        }
    }

    static void loop(int pauseMillis, Task task) {
        try {
            while (true) {
                task.run();
                if (pauseMillis > 0) Thread.sleep(pauseMillis);
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static void disablePrivateAndBulkyEvents(Recording recording) {
        String names = "InitialEnvironmentVariable InitialSystemProperty InitialSecurityProperty "
            + "SystemProcess NativeLibrary NativeLibraryLoad OSInformation NetworkUtilization "
            + "StringFlag ModuleExport ModuleRequire BooleanFlag LongFlag DoubleFlag "
            + "GCPhaseParallel GCPhasePauseLevel1 GCPhasePauseLevel2 GCPhaseConcurrent "
            + "GCPhaseConcurrentLevel1 GCReferenceStatistics TenuringDistribution G1MMU "
            + "G1BasicIHOP G1AdaptiveIHOP G1EvacuationYoungStatistics G1EvacuationOldStatistics "
            + "PromoteObjectInNewPLAB PromoteObjectOutsidePLAB MetaspaceChunkFreeListSummary "
            + "GCHeapMemoryPoolUsage ZRelocationSet ZRelocationSetGroup ZUncommit ZUnmap "
            + "ZPageAllocation ZYoungGarbageCollection GCPhaseConcurrentLevel2 PSHeapSummary "
            + "G1HeapSummary MetaspaceSummary EvacuationInformation GCPhasePause";
        Map<String, String> settings = recording.getSettings();
        for (String name : names.split(" ")) settings.put("jdk." + name + "#enabled", "false");
        recording.setSettings(settings);
    }
}
