import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/**
 * Plain backward liveness of references, on the edges that ASM's analyzer finds. It prints a line
 * for each method under a folder: class, method, code size and reference arguments, then
 * INDEX@LINE:SLOT=NAME,... for each instruction.
 */
public class AsmSlots implements Opcodes {
    record Edge(int from, int to, boolean isException) {}

    static List<Edge> edges(String owner, MethodNode method) throws AnalyzerException {
        List<Edge> edges = new ArrayList<>();
        new Analyzer<BasicValue>(new BasicInterpreter()) {
            @Override
            protected void newControlFlowEdge(int from, int to) {
                edges.add(new Edge(from, to, false));
            }

            @Override
            protected boolean newControlFlowExceptionEdge(int from, int to) {
                return edges.add(new Edge(from, to, true));
            }
        }.analyze(owner, method);
        return edges;
    }

    static BitSet[] liveness(String owner, MethodNode method) throws AnalyzerException {
        AbstractInsnNode[] code = method.instructions.toArray();
        BitSet[] live = new BitSet[code.length];
        for (int i = 0; i < code.length; i++) {
            live[i] = new BitSet();
            if (code[i].getOpcode() == ALOAD) {
                live[i].set(((VarInsnNode) code[i]).var);
            }
        }
        List<Edge> edges = edges(owner, method);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = edges.size() - 1; i >= 0; i--) {
                Edge edge = edges.get(i);
                BitSet gained = (BitSet) live[edge.to].clone();
                int opcode = code[edge.from].getOpcode();
                if (!edge.isException && opcode >= ISTORE && opcode <= ASTORE) {
                    int slot = ((VarInsnNode) code[edge.from]).var;
                    gained.clear(slot, slot + (opcode == LSTORE || opcode == DSTORE ? 2 : 1));
                }
                gained.andNot(live[edge.from]);
                changed |= !gained.isEmpty();
                live[edge.from].or(gained);
            }
        }
        return live;
    }

    static BitSet arguments(MethodNode method) {
        BitSet references = new BitSet();
        int slot = 0;
        if ((method.access & ACC_STATIC) == 0) {
            references.set(slot++);
        }
        for (Type type : Type.getArgumentTypes(method.desc)) {
            references.set(slot, type.getSort() == Type.OBJECT || type.getSort() == Type.ARRAY);
            slot += type.getSize();
        }
        return references;
    }

    static int offset(AbstractInsnNode label) {
        return ((LabelNode) label).getLabel().getOffset();
    }

    static void append(StringBuilder line, MethodNode method, int index, BitSet slots) {
        List<LocalVariableNode> variables =
                method.localVariables == null ? List.of() : method.localVariables;
        for (int slot = -1; (slot = slots.nextSetBit(slot + 1)) >= 0; ) {
            String name = "";
            for (LocalVariableNode v : variables) {
                if (v.index == slot && offset(v.start) <= index && index < offset(v.end)) {
                    name = v.name;
                }
            }
            line.append(slot).append('=').append(name).append(',');
        }
    }

    /** Puts a label before each instruction and after the last, which get offsets when written. */
    static void addLabels(MethodNode method) {
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node.getOpcode() >= 0) {
                method.instructions.insertBefore(node, new LabelNode());
            }
        }
        if (method.instructions.size() > 0) {
            method.instructions.add(new LabelNode());
        }
    }

    static String describe(String owner, MethodNode method) throws AnalyzerException {
        AbstractInsnNode[] code = method.instructions.toArray();
        int size = code.length == 0 ? 0 : offset(code[code.length - 1]);
        StringBuilder line = new StringBuilder(owner.replace('/', '.'));
        line.append(' ').append(method.name).append(method.desc);
        line.append(' ').append(size).append(' ');
        append(line, method, 0, arguments(method));
        BitSet[] live = liveness(owner, method);
        int sourceLine = 0;
        for (int i = 0; i < code.length; i++) {
            if (code[i] instanceof LineNumberNode number) {
                sourceLine = number.line;
            } else if (code[i].getOpcode() >= 0) {
                int index = offset(code[i - 1]);
                line.append(' ').append(index).append('@').append(sourceLine).append(':');
                append(line, method, index, live[i]);
            }
        }
        return line.toString();
    }

    static void print(PrintWriter out, byte[] bytes) throws AnalyzerException {
        bytes[7] = (byte) Math.min(bytes[7], V17); // ASM refuses later versions by number alone
        ClassReader reader = new ClassReader(bytes);
        ClassNode node = new ClassNode();
        reader.accept(node, ClassReader.SKIP_FRAMES);
        node.methods.forEach(AsmSlots::addLabels);
        node.accept(new ClassWriter(reader, 0)); // with the same constants, so the same sizes
        for (MethodNode method : node.methods) {
            out.println(describe(node.name, method));
        }
    }

    public static void main(String[] args) throws Exception {
        try (var files = Files.walk(Path.of(args[0])); var out = new PrintWriter(System.out)) {
            for (Path file : files.filter(f -> f.toString().endsWith(".class")).sorted().toList()) {
                print(out, Files.readAllBytes(file));
            }
        }
    }
}
