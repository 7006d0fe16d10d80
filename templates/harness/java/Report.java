package casegrade;

import java.io.ByteArrayInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The request that casegrade sends on standard input, and the report that it collects. */
public final class Report {
    private static final int MOST_FRAMES = 8;
    private static final int MOST_CAUSES = 3;
    private static final String[] LIBRARIES = {
        "java.", "jdk.", "sun.", "org.junit.", "junit.", "org.assertj.", "org.hamcrest.",
        "org.opentest4j.", "casegrade.", "CasegradeCalls",
    };

    /** The compiler's complaint about code that the test or call under way has reached. */
    private static volatile String complaint;

    private final OutputStream file;
    /** By each wanted test's id. With none, all tests are run. */
    private final Map<String, String> proofs = new HashMap<>();

    Report() throws IOException {
        file = new FileOutputStream("casegrade_harness/report", true);
        for (String line : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
            int tab = line.indexOf('\t');
            if (tab > 0) {
                proofs.put(line.substring(tab + 1), line.substring(0, tab));
            }
        }
        System.setIn(new ByteArrayInputStream(new byte[0]));
    }

    /** Takes the place of a method's body that does not compile with the student's code. */
    public static Error uncompiled(String message) {
        complaint = message;
        return new AssertionError(message);
    }

    static String takeComplaint() {
        String taken = complaint;
        complaint = null;
        return taken;
    }

    /** The one test that is wanted, if only one is. */
    String onlyTest() {
        return proofs.size() == 1 ? proofs.keySet().iterator().next() : null;
    }

    /** {@code fields} are names and values in turn. */
    synchronized void write(String status, String text, String... fields) {
        StringBuilder line = new StringBuilder("status=").append(status);
        line.append("\ttext=").append(escaped(text));
        for (int at = 0; at < fields.length; at += 2) {
            line.append('\t').append(fields[at]).append('=').append(escaped(fields[at + 1]));
        }
        try {
            file.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** A test that has reached code which does not compile fails, whatever it made of that itself. */
    void test(String status, String text, String id, String source, String name, Collection<Annotation> notes) {
        String reached = takeComplaint();
        List<String> fields = new ArrayList<>(List.of("id", id, "file", source, "name", name));
        if (reached == null && status.equals("passed")) {
            fields.addAll(List.of("proof", proofs.getOrDefault(escaped(id), "")));
        }
        for (Annotation note : notes) {
            if (note.annotationType().getSimpleName().equals("GradedTest")) {
                fields.addAll(List.of("weight", member(note, "max_score")));
                // Reflection cannot tell a default from a choice, so the annotation only ever hides.
                String visibility = member(note, "visibility");
                fields.addAll(List.of("visibility", visibility.equals("visible") ? "" : visibility));
            }
        }
        write(reached == null ? status : "not-run", reached == null ? text : reached, fields.toArray(new String[0]));
    }

    /** Threads that the student's code left behind are not waited for. */
    void finish() {
        write("end", "");
        System.out.flush();
        System.err.flush();
        Runtime.getRuntime().halt(0);
    }

    /** A failed assertion is told with its line. Anything else gets a stack trace too. */
    static String explain(Throwable error) {
        if (!(error instanceof AssertionError) || error.getMessage() == null) {
            printTrace(error);
            return error.toString();
        }
        List<StackTraceElement> frames = ownFrames(error);
        String message = error.getMessage().strip();
        if (frames.isEmpty()) {
            return message;
        }
        return message + "\n" + frames.get(0).getFileName() + ":" + frames.get(0).getLineNumber();
    }

    static void printTrace(Throwable error) {
        Throwable cause = error;
        for (int depth = 0; cause != null && depth <= MOST_CAUSES; depth++, cause = cause.getCause()) {
            System.err.println((depth == 0 ? "" : "Caused by: ") + cause);
            for (StackTraceElement frame : ownFrames(cause)) {
                System.err.println("    at " + frame);
            }
        }
    }

    /** The classes that the arguments name, as {@code class=file}, and their static member classes. */
    static Map<Class<?>, String> classes(String[] arguments) throws ClassNotFoundException {
        Map<Class<?>, String> files = new java.util.LinkedHashMap<>();
        for (String argument : arguments) {
            String[] pair = argument.split("=", 2);
            Class<?> outer = Class.forName(pair[0], false, Report.class.getClassLoader());
            files.put(outer, pair[1]);
            for (Class<?> inner : outer.getDeclaredClasses()) {
                if (java.lang.reflect.Modifier.isStatic(inner.getModifiers())) {
                    files.put(inner, pair[1]);
                }
            }
        }
        return files;
    }

    /** A test's name in its file: its class is left out where the file is named for it. */
    static String name(String className, String source, String method) {
        String own = className.substring(className.lastIndexOf('.') + 1).replace('$', '.') + "." + method;
        String stem = source.substring(source.lastIndexOf('/') + 1, source.length() - "java".length());
        return own.startsWith(stem) ? own.substring(stem.length()) : own;
    }

    static String escaped(String text) {
        return text.replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t");
    }

    private static List<StackTraceElement> ownFrames(Throwable error) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            boolean isOwn = Arrays.stream(LIBRARIES).noneMatch(frame.getClassName()::startsWith);
            if (isOwn && frames.size() < MOST_FRAMES) {
                frames.add(frame);
            }
        }
        return frames;
    }

    private static String member(Annotation note, String name) {
        try {
            return String.valueOf(note.annotationType().getMethod(name).invoke(note));
        } catch (ReflectiveOperationException absent) {
            return "";
        }
    }
}
