package org.apache.zookeeper.server.quorum;

import com.sun.jdi.ArrayReference;
import com.sun.jdi.ByteValue;
import com.sun.jdi.Location;
import com.sun.jdi.Method;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VMDisconnectedException;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.BreakpointRequest;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The debugger of one server. It stops single threads as they enter the methods below, which is all that a
 * slow machine could do to them too, and tells flecheck of each with the event "held NAME HOLD THREAD PLACE DETAIL".
 */
final class Holds {
    private static final String SERVER = "org.apache.zookeeper.server.";
    /** The place, its class and method, and how the name of a thread that is held there begins. */
    private static final String[][] PLACES = {
        {"look", "quorum.FastLeaderElection", "lookForLeader", "QuorumPeer"},
        {"own-vote", "quorum.QuorumCnxManager", "addToRecvQueue", "WorkerSender"},
        {"receiver", "quorum.QuorumCnxManager", "pollRecvQueue", "WorkerReceiver"},
        {"report", "quorum.Leader", "getEpochToPropose", "QuorumPeer"},
        {"accept", "quorum.QuorumPeer", "setAcceptedEpoch", "QuorumPeer"},
        {"epoch", "quorum.QuorumPeer", "setCurrentEpoch", "QuorumPeer"},
        {"sync", "ZKDatabase", "getLogLock", "LearnerHandler"},
        {"append", "ZKDatabase", "append", "SyncThread"},
        {"flush", "ZKDatabase", "commit", "SyncThread"},
        {"ack", "quorum.AckRequestProcessor", "processRequest", ""},
        {"end", "quorum.Learner", "shutdown", "QuorumPeer"},
    };
    /** These come on top at the depth `replicated`. */
    private static final String[][] FINER_PLACES = {
        {"send-ack", "quorum.Learner", "writePacket", "QuorumPeer"},
        {"apply", "quorum.Leader$ToBeAppliedRequestProcessor", "processRequest", ""},
    };

    private final String name;
    private final VirtualMachine vm;
    private final List<String[]> places = new ArrayList<>(List.of(PLACES));
    private final Thread listener;
    private final Map<String, ThreadReference> held = new HashMap<>();
    private final Set<ThreadReference> loggers = new HashSet<>();
    private int holds;
    private boolean isFree;
    /** The thread that looks for a leader, and then leads or follows. */
    private ThreadReference peer;
    private boolean hasAckedNewLeader;
    /** Where the election loop first polled. Its only other poll is the finalize wait. */
    private Location loop;

    Holds(String name, VirtualMachine vm, boolean isFiner, Runnable atEnd) {
        this.name = name;
        this.vm = vm;
        if (isFiner) {
            places.addAll(List.of(FINER_PLACES));
        }
        places.stream().map(place -> SERVER + place[1]).distinct().forEach(type -> {
            ClassPrepareRequest request = vm.eventRequestManager().createClassPrepareRequest();
            request.addClassFilter(type);
            enable(request);
        });
        listener = new Thread(() -> listen(atEnd), "debugger of " + name);
        listener.start();
    }

    private void listen(Runnable atEnd) {
        try {
            while (true) {
                handle(vm.eventQueue().remove());
            }
        } catch (VMDisconnectedException e) {
            // The server has ended, which flecheck sees for itself.
        } catch (Exception e) {
            Lines.die(e, atEnd);
        }
    }

    private synchronized void handle(EventSet events) throws Exception {
        for (Event event : isFree ? List.<Event>of() : events) {
            if (event instanceof ClassPrepareEvent) {
                setBreakpoints(((ClassPrepareEvent) event).referenceType());
            } else if (event instanceof BreakpointEvent) {
                ThreadReference thread = ((BreakpointEvent) event).thread();
                String hold = holdOf((String[]) event.request().getProperty("place"), thread);
                if (hold != null) {
                    held.put(String.valueOf(++holds), thread);
                    Lines.event("held " + name + " " + holds + " " + thread.uniqueID() + " " + hold);
                    return;
                }
            }
        }
        events.resume();
    }

    private void setBreakpoints(ReferenceType type) {
        for (String[] place : places) {
            if (type.name().equals(SERVER + place[1])) {
                List<Method> methods = type.methodsByName(place[2]);
                if (methods.isEmpty()) {
                    throw new IllegalStateException(type.name() + " has no method " + place[2]);
                }
                enable(breakpoint(methods.get(0), place));
            }
        }
    }

    /** The place and its detail, or null if this thread goes on. */
    private String holdOf(String[] place, ThreadReference thread) throws Exception {
        String threadName = thread.name();
        if (!threadName.startsWith(place[3])) {
            return null;
        }
        switch (place[0]) {
            case "look":
                watchPolls(thread);
                return null;
            case "poll":
                Location caller = thread.frame(1).location();
                if (!caller.method().name().equals("lookForLeader")) {
                    return null;
                }
                loop = loop == null ? caller : loop;
                return caller.equals(loop) ? "poll loop" : "poll wait";
            case "clock":
                thread.forceEarlyReturn(vm.mirrorOf(Long.MAX_VALUE));
                return null;
            case "own-vote":
                takeOwnVote(thread);
                return null;
            case "accept":
                // A leader accepts its epoch with a lock in hand, which its learners' threads need.
                return thread.frame(1).location().method().name().equals("getEpochToPropose") ? null : "accept";
            case "sync":
                // A handler is named after the address of its connection, whose port tells which that is.
                return "sync " + threadName.substring(threadName.lastIndexOf(':') + 1);
            case "batch":
                thread.forceEarlyReturn(null);
                return null;
            case "append":
                endBatches(thread);
                return "append " + field(field(firstArgument(thread), "hdr"), "zxid");
            case "send-ack":
                // The first packet that a sync writes is the ACK of NEWLEADER.
                if (hasAckedNewLeader || !thread.frame(1).location().method().name().equals("syncWithLeader")) {
                    return null;
                }
                hasAckedNewLeader = true;
                return "send-ack";
            case "apply":
                // A request with no header is no write.
                return field(firstArgument(thread), "hdr") == null ? null : "apply";
            case "end":
                hasAckedNewLeader = false;
                return "end";
            default:
                return place[0];
        }
    }

    private void watchPolls(ThreadReference thread) {
        if (peer != null) {
            return;
        }
        peer = thread;
        breakAtPoll(peer, "(JLjava/util/concurrent/TimeUnit;)", "poll");
    }

    /**
     * Before 3.6 there is no `maxBatchSize`, and the logging thread flushes only when it finds its queue empty. It is
     * made to find that after each write, as if the next one had come a little later.
     */
    private void endBatches(ThreadReference logger) throws Exception {
        if (loggers.add(logger) && logger.frame(1).location().declaringType().methodsByName("shouldFlush").isEmpty()) {
            breakAtPoll(logger, "()", "batch");
        }
    }

    private void breakAtPoll(ThreadReference thread, String parameters, String place) {
        Method poll = vm.classesByName("java.util.concurrent.LinkedBlockingQueue").get(0)
                .methodsByName("poll", parameters + "Ljava/lang/Object;").get(0);
        BreakpointRequest request = breakpoint(poll, new String[] {place, "", "", ""});
        request.addThreadFilter(thread);
        enable(request);
    }

    /** A vote to oneself never touches a socket, so it is taken out here, for flecheck to deliver. */
    private void takeOwnVote(ThreadReference thread) throws Exception {
        List<Value> values = ((ArrayReference) field(field(firstArgument(thread), "buffer"), "hb")).getValues();
        byte[] vote = new byte[values.size()];
        for (int at = 0; at < vote.length; at++) {
            vote[at] = ((ByteValue) values.get(at)).value();
        }
        thread.forceEarlyReturn(vm.mirrorOfVoid());
        Lines.event("own-vote " + name + " " + Base64.getEncoder().encodeToString(vote));
    }

    synchronized void release(String hold, boolean returnsNull) throws Exception {
        ThreadReference thread = held.remove(hold);
        try {
            if (returnsNull) {
                thread.forceEarlyReturn(null);
            }
            thread.resume();
        } catch (VMDisconnectedException e) {
            // As above.
        }
    }

    /** A leader's ping loop waits until the clock says that half a tick has passed. Its next reading will say so. */
    synchronized void hurry() {
        Method clock = vm.classesByName("org.apache.zookeeper.common.Time").get(0).methodsByName("currentElapsedTime").get(0);
        BreakpointRequest request = breakpoint(clock, new String[] {"clock", "", "", ""});
        request.addThreadFilter(peer);
        request.addCountFilter(1);
        enable(request);
    }

    /** Threads that are held already stay so, until they are released. */
    synchronized void free() {
        isFree = true;
        try {
            vm.eventRequestManager().deleteAllBreakpoints();
        } catch (VMDisconnectedException e) {
            // As above.
        }
    }

    /** Returns once the server is gone. */
    void endServer() {
        try {
            vm.exit(0);
            listener.join(2000);
        } catch (VMDisconnectedException | InterruptedException e) {
            // It was gone already.
        }
    }

    private BreakpointRequest breakpoint(Method method, String[] place) {
        BreakpointRequest request = vm.eventRequestManager().createBreakpointRequest(method.location());
        request.putProperty("place", place);
        return request;
    }

    private static void enable(EventRequest request) {
        request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        request.enable();
    }

    private static Value firstArgument(ThreadReference thread) throws Exception {
        return thread.frame(0).getArgumentValues().get(0);
    }

    private static Value field(Value owner, String name) {
        ObjectReference object = (ObjectReference) owner;
        return object.getValue(object.referenceType().fieldByName(name));
    }
}
