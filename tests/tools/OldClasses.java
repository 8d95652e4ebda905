import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes Old.class to a folder: seeded random methods, with finally blocks as jsr and ret. */
public class OldClasses implements Opcodes {
    static final int[] SLOTS = {0, 1, 2, 3, 4, 5, 63, 64, 255, 256, 300};
    static final int TEMPORARIES = 400; // two for each depth: an exception and a return address

    final Random random;
    final MethodVisitor code;

    OldClasses(int seed, MethodVisitor code) {
        this.random = new Random(seed);
        this.code = code;
    }

    void access() {
        int slot = SLOTS[random.nextInt(SLOTS.length)];
        int[][] stores = {{ACONST_NULL, ASTORE}, {ICONST_0, ISTORE}, {LCONST_0, LSTORE},
                {FCONST_0, FSTORE}, {DCONST_0, DSTORE}};
        if (random.nextBoolean()) {
            code.visitVarInsn(ALOAD, slot);
            code.visitInsn(POP);
        } else {
            int[] store = stores[random.nextInt(stores.length)];
            code.visitInsn(store[0]);
            code.visitVarInsn(store[1], slot);
        }
    }

    void loop(int depth) {
        Label top = new Label();
        code.visitLabel(top);
        block(depth);
        code.visitInsn(ICONST_0);
        code.visitJumpInsn(IFEQ, top);
    }

    void choice(int depth) {
        Label end = new Label();
        Label[] cases = {new Label(), new Label()};
        code.visitInsn(ICONST_0);
        if (random.nextBoolean()) {
            code.visitTableSwitchInsn(-1, 0, end, cases);
        } else {
            code.visitLookupSwitchInsn(end, new int[] {-9, 9}, cases);
        }
        for (Label start : cases) {
            code.visitLabel(start);
            block(depth);
            code.visitJumpInsn(GOTO, end);
        }
        code.visitLabel(end);
    }

    void tryFinally(int depth) {
        Label start = new Label(), handler = new Label(), subroutine = new Label(), end = new Label();
        int thrown = TEMPORARIES + 2 * depth, address = thrown + 1;
        code.visitTryCatchBlock(start, handler, handler, null);
        code.visitLabel(start);
        block(depth);
        code.visitJumpInsn(JSR, subroutine);
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(handler);
        code.visitVarInsn(ASTORE, thrown);
        code.visitJumpInsn(JSR, subroutine);
        code.visitVarInsn(ALOAD, thrown);
        code.visitInsn(ATHROW);
        code.visitLabel(subroutine);
        code.visitVarInsn(ASTORE, address);
        block(depth);
        code.visitVarInsn(RET, address);
        code.visitLabel(end);
    }

    void block(int depth) {
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            switch (depth == 3 ? 0 : random.nextInt(6)) {
                case 1 -> loop(depth + 1);
                case 2 -> choice(depth + 1);
                case 3, 4 -> tryFinally(depth + 1);
                default -> access();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V1_1, ACC_PUBLIC, "Old", null, "java/lang/Object", null);
        for (int seed = 0; seed < 300; seed++) {
            MethodVisitor code = writer.visitMethod(ACC_STATIC, "m" + seed, "()V", null, null);
            new OldClasses(seed * 7919, code).block(0);
            code.visitInsn(RETURN);
            code.visitMaxs(2, TEMPORARIES + 8);
        }
        Files.write(Path.of(args[0], "Old.class"), writer.toByteArray());
    }
}
