import javassist.CannotCompileException;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.expr.ExprEditor;
import javassist.expr.MethodCall;

/** Plant FAULT JAR FOLDER writes the classes of the jar that the fault changes into the folder. */
public class Plant {
    private static final String SERVER = "org.apache.zookeeper.server.";

    public static void main(String[] args) throws Exception {
        ClassPool pool = new ClassPool(true);
        pool.appendClassPath(args[1]);
        pool.appendClassPath(args[1].replaceAll("[^/]*$", "*"));
        CtClass changed = pool.get(SERVER + "quorum.Leader");
        switch (args[0]) {
            case "epoch-not-raised":
                changed.getDeclaredMethod("getEpochToPropose").insertBefore("$2 = $2 - 1L;");
                break;
            case "commit-on-one-ack":
                replaceCall(changed, "tryToCommit", "hasAllQuorums", "$_ = true;");
                break;
            case "ack-before-disk":
                // A follower's acknowledgement leaves after the append, but before the log has been flushed.
                changed = pool.get(SERVER + "SyncRequestProcessor");
                replaceCall(changed, "flush", "processRequest", ";");
                replaceCall(changed, "flush", "commit", "if (nextProcessor instanceof java.io.Flushable) {"
                        + " nextProcessor.processRequest((" + SERVER + "Request) toFlush.peek());"
                        + " ((java.io.Flushable) nextProcessor).flush(); } $proceed();");
                break;
            case "trunc-to-absent-zxid":
                // The learner's log lacks this target, which must not pass for something that the model leaves out.
                changed = pool.get(SERVER + "quorum.LearnerHandler");
                changed.getDeclaredMethod("queueOpPacket").insertBefore(
                        "if ($1 == " + SERVER + "quorum.Leader.TRUNC) $2 = $2 & ~0xffffffffL;");
                break;
            case "sync-refused":
                changed = pool.get(SERVER + "quorum.LearnerHandler");
                changed.getDeclaredMethod("queueOpPacket").insertBefore("if (true) throw new IllegalStateException();");
                break;
            case "grant-kept":
                changed = pool.get(SERVER + "quorum.flexible.QuorumOracleMaj");
                changed.addField(javassist.CtField.make("private boolean wasGranted;", changed));
                changed.getDeclaredMethod("askOracle").insertAfter("wasGranted = wasGranted || $_; $_ = wasGranted;");
                break;
            case "oracle-always-needed":
                changed = pool.get(SERVER + "quorum.flexible.QuorumOracleMaj");
                replaceCall(changed, "updateNeedOracle", "set", ";");
                break;
            default:
                throw new IllegalArgumentException(args[0]);
        }
        changed.writeFile(args[2]);
    }

    private static void replaceCall(CtClass owner, String method, String callee, String code) throws Exception {
        owner.getDeclaredMethod(method).instrument(new ExprEditor() {
            @Override
            public void edit(MethodCall call) throws CannotCompileException {
                if (call.getMethodName().equals(callee)) {
                    call.replace(code);
                }
            }
        });
    }
}
