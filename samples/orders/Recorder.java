package com.example.shop;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/**
 * Records {@link Orders} with the JDK's profile settings. It dumps the recording itself, since
 * one that is started with a file name holds that file's absolute path.
 */
public final class Recorder {
    /** These describe the machine, or are large and say nothing about the program. */
    private static final List<String> LEFT_OUT = List.of(
        "InitialEnvironmentVariable", "InitialSystemProperty", "InitialSecurityProperty",
        "SystemProcess", "NativeLibrary", "OSInformation", "NetworkUtilization", "StringFlag",
        "ThreadDump", "ModuleExport", "ModuleRequire", "OldObjectSample", "GCPhaseParallel",
        "PromoteObjectInNewPLAB", "PromoteObjectOutsidePLAB", "TenuringDistribution",
        "GCPhasePauseLevel1", "GCPhasePauseLevel2", "GCReferenceStatistics", "MetaspaceSummary",
        "MetaspaceChunkFreeListSummary", "NativeLibraryLoad", "NativeLibraryUnload");

    public static void main(String[] args) throws Exception {
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            LEFT_OUT.forEach(event -> recording.disable("jdk." + event));
            recording.enable("jdk.ObjectAllocationSample").with("throttle", "40/s");
            recording.enable("jdk.JavaExceptionThrow");
            recording.enable("jdk.JavaMonitorEnter").withThreshold(Duration.ofMillis(1));
            recording.enable("jdk.FileWrite").withThreshold(Duration.ZERO);
            recording.enable("jdk.SocketRead").withThreshold(Duration.ofMillis(14));
            recording.enable("jdk.ThreadSleep").withThreshold(Duration.ofMillis(20));
            recording.start();
            Orders.main(new String[] {"6"});
            recording.stop();
            recording.dump(Path.of(args[0]));
        }
    }
}
