import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Plain backward liveness of references, on ASM's tree of instructions. It prints a line for each
 * method under a folder: class, method, code size and reference arguments, then
 * INDEX@LINE:SLOT=NAME,... for each instruction.
 */
public class AsmSlots implements Opcodes {
    record Edge(int from, int to, boolean isException) {}

    static List<LabelNode> targets(AbstractInsnNode node) {
        return switch (node) {
            case JumpInsnNode jump -> List.of(jump.label);
            case TableSwitchInsnNode table -> with(table.labels, table.dflt);
            case LookupSwitchInsnNode lookup -> with(lookup.labels, lookup.dflt);
            default -> List.of();
        };
    }

    static List<LabelNode> with(List<LabelNode> labels, LabelNode last) {
        return Stream.concat(labels.stream(), Stream.of(last)).toList();
    }

    static boolean goesOn(int opcode) {
        return switch (opcode) {
            case GOTO, JSR, RET, TABLESWITCH, LOOKUPSWITCH, ATHROW -> false;
            default -> opcode < IRETURN || opcode > RETURN;
        };
    }

    /**
     * In a finally block, the ret is the next one of the slot that the block first stores. ASM's
     * Analyzer is no help here: it loses callers of a subroutine that calls another.
     */
    static AbstractInsnNode retOf(JumpInsnNode jsr) {
        AbstractInsnNode node = jsr.label;
        while (node.getOpcode() != ASTORE) {
            node = node.getNext();
        }
        int slot = ((VarInsnNode) node).var;
        while (node.getOpcode() != RET || ((VarInsnNode) node).var != slot) {
            node = node.getNext();
        }
        return node;
    }

    static List<Edge> edges(MethodNode method) {
        InsnList code = method.instructions;
        List<Edge> edges = new ArrayList<>();
        for (int i = 0; i + 1 < code.size(); i++) {
            AbstractInsnNode node = code.get(i);
            if (goesOn(node.getOpcode())) {
                edges.add(new Edge(i, i + 1, false));
            }
            for (LabelNode target : targets(node)) {
                edges.add(new Edge(i, code.indexOf(target), false));
            }
            if (node.getOpcode() == JSR) {
                edges.add(new Edge(code.indexOf(retOf((JumpInsnNode) node)), i + 1, false));
            }
            for (TryCatchBlockNode block : method.tryCatchBlocks) {
                boolean covers = code.indexOf(block.start) <= i && i < code.indexOf(block.end);
                if (covers && node.getOpcode() >= 0) {
                    edges.add(new Edge(i, code.indexOf(block.handler), true));
                }
            }
        }
        return edges;
    }

    static BitSet[] liveness(MethodNode method) {
        AbstractInsnNode[] code = method.instructions.toArray();
        BitSet[] live = new BitSet[code.length];
        for (int i = 0; i < code.length; i++) {
            live[i] = new BitSet();
            if (code[i].getOpcode() == ALOAD) {
                live[i].set(((VarInsnNode) code[i]).var);
            }
        }
        List<Edge> edges = edges(method);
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

    static String describe(String owner, MethodNode method) {
        AbstractInsnNode[] code = method.instructions.toArray();
        int size = code.length == 0 ? 0 : offset(code[code.length - 1]);
        StringBuilder line = new StringBuilder(owner.replace('/', '.'));
        line.append(' ').append(method.name).append(method.desc);
        line.append(' ').append(size).append(' ');
        append(line, method, 0, arguments(method));
        BitSet[] live = liveness(method);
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

    static void print(PrintWriter out, byte[] bytes) {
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
