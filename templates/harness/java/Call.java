package casegrade;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;

/** Makes one call, and reports its value. The arguments are the class of the calls, and the call's number. */
public final class Call {
    private Call() {
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Report report = new Report();
        try {
            Object value = Class.forName(arguments[0]).getMethod("call".concat(arguments[1])).invoke(null);
            report.write("returned", new Values().written(value));
        } catch (InvocationTargetException thrown) {
            String complaint = Report.takeComplaint();
            if (complaint == null) {
                report.write("raised", described(thrown.getCause()));
                Report.printTrace(thrown.getCause());
            } else {
                report.write("failed", complaint);
            }
        }
        report.finish();
    }

    /** The names of its class and of those above it, up to the first that is the library's. */
    private static String described(Throwable error) {
        Class<?> type = error.getClass();
        StringBuilder text = new StringBuilder(type.getSimpleName());
        while (!Values.isLibrary(type)) {
            type = type.getSuperclass();
            text.append('/').append(type.getSimpleName());
        }
        return text.append(": ").append(error.getMessage() == null ? "" : error.getMessage()).toString();
    }
}
