import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import jdk.internal.foreign.abi.Binding;
import jdk.internal.foreign.abi.CallingSequence;
import jdk.internal.foreign.abi.VMStorage;

/** Prints where the JDK's call arrangers place a JNI call: a line for each descriptor given. */
public class JdkStorage {
    static MemoryLayout layout(Class<?> type) {
        return switch (type.descriptorString()) {
            case "Z" -> ValueLayout.JAVA_BOOLEAN;
            case "B" -> ValueLayout.JAVA_BYTE;
            case "C" -> ValueLayout.JAVA_CHAR;
            case "S" -> ValueLayout.JAVA_SHORT;
            case "I" -> ValueLayout.JAVA_INT;
            case "J" -> ValueLayout.JAVA_LONG;
            case "F" -> ValueLayout.JAVA_FLOAT;
            case "D" -> ValueLayout.JAVA_DOUBLE;
            default -> ValueLayout.ADDRESS;
        };
    }

    static CallingSequence arrange(String abi, MethodType java) {
        List<MemoryLayout> layouts = new ArrayList<>(List.of(ValueLayout.ADDRESS, ValueLayout.ADDRESS));
        java.parameterList().forEach(type -> layouts.add(layout(type)));
        MemoryLayout[] arguments = layouts.toArray(MemoryLayout[]::new);
        FunctionDescriptor function = java.returnType() == void.class
                ? FunctionDescriptor.ofVoid(arguments)
                : FunctionDescriptor.of(layout(java.returnType()), arguments);
        MethodType type = function.toMethodType();
        return switch (abi) {
            case "sysv" -> jdk.internal.foreign.abi.x64.sysv.CallArranger
                    .getBindings(type, function, false).callingSequence();
            case "win64" -> jdk.internal.foreign.abi.x64.windows.CallArranger
                    .getBindings(type, function, false).callingSequence();
            case "aapcs64" -> jdk.internal.foreign.abi.aarch64.CallArranger.LINUX
                    .getBindings(type, function, false).callingSequence();
            default -> throw new IllegalArgumentException(abi);
        };
    }

    static void add(StringJoiner line, List<Binding> bindings) {
        for (Binding binding : bindings) {
            if (binding instanceof Binding.Move move) {
                VMStorage s = move.storage();
                String type = s.type() == 0 ? "integer" : s.type() == 1 ? "vector" : "stack";
                line.add(type + "," + s.segmentMaskOrSize() + "," + s.indexOrOffset() + "," + s.debugName());
            }
        }
    }

    /** Takes an ABI, then descriptors. */
    public static void main(String[] args) {
        for (String descriptor : List.of(args).subList(1, args.length)) {
            MethodType java = MethodType.fromMethodDescriptorString(descriptor, null);
            CallingSequence sequence = arrange(args[0], java);
            StringJoiner line = new StringJoiner(" ");
            for (int i = 1; i <= java.parameterCount() + 2; i++) { // 0 is the function's address
                add(line, sequence.argumentBindings(i));
            }
            add(line, sequence.returnBindings());
            System.out.println(line);
        }
    }
}
