package casegrade;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.Suite;

/** Runs the tests that casegrade asks for with JUnit 4. The arguments are {@code class=file}. */
public final class Junit4 extends RunListener {
    private final Report report;
    private final String source;
    private final Map<Description, String> names = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private String status = "";
    private String text = "";

    private Junit4(Report report, String source) {
        this.report = report;
        this.source = source;
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Report report = new Report();
        for (Map.Entry<Class<?>, String> entry : Report.classes(arguments).entrySet()) {
            if (holdsTests(entry.getKey())) {
                new Junit4(report, entry.getValue()).run(entry.getKey());
            }
        }
        report.finish();
    }

    /** A suite only lists classes that are run anyway. */
    private static boolean holdsTests(Class<?> type) {
        RunWith runner = type.getAnnotation(RunWith.class);
        boolean hasTests = TestCase.class.isAssignableFrom(type);
        for (Method method : type.getMethods()) {
            hasTests |= method.isAnnotationPresent(Test.class);
        }
        boolean isSuite = runner != null && runner.value() == Suite.class;
        return hasTests && !isSuite && !Modifier.isAbstract(type.getModifiers());
    }

    private void run(Class<?> type) {
        Request request = Request.aClass(type);
        name(request.getRunner().getDescription());
        String only = report.onlyTest();
        if (only != null) {
            Request all = request;
            request = null;
            for (Description test : names.keySet()) {
                if (Report.escaped(id(test)).equals(only)) {
                    request = all.filterWith(Filter.matchMethodDescription(test));
                }
            }
        }
        if (request != null) {
            JUnitCore core = new JUnitCore();
            core.addListener(this);
            core.run(request);
        }
    }

    /** Parameters are numbered, since their own names may give their values away. */
    private void name(Description description) {
        if (description.isTest() && description.getMethodName() != null) {
            String[] pieces = description.getMethodName().split("\\[", 2);
            String name = Report.name(description.getClassName(), source, pieces[0]);
            int count = counts.getOrDefault(name, 0) + 1;
            counts.put(name, count);
            names.put(description, pieces.length > 1 ? name + "[" + count + "]" : name);
        }
        for (Description child : description.getChildren()) {
            name(child);
        }
    }

    private String id(Description test) {
        return source + "::" + names.get(test);
    }

    @Override
    public void testStarted(Description test) {
        status = "passed";
        text = "";
    }

    @Override
    public void testFailure(Failure failure) {
        if (!names.containsKey(failure.getDescription())) {
            report.write("failed", Report.explain(failure.getException()));
        } else if (!status.equals("failed")) {
            status = "failed";
            text = Report.explain(failure.getException());
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        status = "skipped";
    }

    @Override
    public void testFinished(Description test) {
        if (names.containsKey(test)) {
            report.test(status, text, id(test), source, names.get(test), test.getAnnotations());
        }
    }
}
