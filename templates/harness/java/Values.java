package casegrade;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes a value as data. Only its type and its contents count, never its equals or its toString. */
final class Values {
    private static final int DEEPEST = 150;

    private final Set<Object> above = Collections.newSetFromMap(new IdentityHashMap<>());

    String written(Object value) throws IllegalAccessException {
        if (value == null || value instanceof Boolean) {
            return String.valueOf(value);
        } else if (value == void.class) {
            return "void";
        } else if (value instanceof Float) {
            return Float.isFinite((Float) value) ? value + "f" : value.toString();
        } else if (value instanceof Number && isLibrary(value.getClass())) {
            return value.toString();
        } else if (value instanceof Character) {
            return quoted(value.toString(), '\'');
        } else if (value instanceof CharSequence) {
            return quoted(value.toString(), '"');
        } else if (value instanceof Enum) {
            Enum<?> constant = (Enum<?>) value;
            return constant.getDeclaringClass().getSimpleName() + "." + constant.name();
        } else if (above.size() > DEEPEST) {
            return "<nested too deeply>";
        } else if (!above.add(value)) {
            return "...";
        }
        String text = compound(value);
        above.remove(value);
        return text;
    }

    private String compound(Object value) throws IllegalAccessException {
        Class<?> type = value.getClass();
        List<String> items = new ArrayList<>();
        if (type.isArray()) {
            for (int at = 0; at < Array.getLength(value); at++) {
                items.add(written(Array.get(value, at)));
            }
            return joined("[", items, "]");
        } else if (value instanceof Collection) {
            for (Object item : (Collection<?>) value) {
                items.add(written(item));
            }
            return value instanceof Set ? joined("{", sorted(items), "}") : joined("[", items, "]");
        } else if (value instanceof Map) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                items.add(written(entry.getKey()) + ": " + written(entry.getValue()));
            }
            return joined("{", sorted(items), "}");
        } else if (value instanceof Map.Entry) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
            return "(" + written(entry.getKey()) + ", " + written(entry.getValue()) + ")";
        } else if (value instanceof Optional) {
            Optional<?> optional = (Optional<?>) value;
            return "Optional(" + (optional.isPresent() ? written(optional.get()) : "") + ")";
        } else if (isLibrary(type) || type.isSynthetic() || type.isAnonymousClass()) {
            String text = value.toString();
            boolean isValue = isLibrary(type) && !text.contains("@");
            return isValue ? type.getSimpleName() + "(" + quoted(text, '"') + ")" : "<an object>";
        }
        for (Class<?> owner = type; !isLibrary(owner); owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    field.setAccessible(true);
                    items.add(field.getName() + "=" + written(field.get(value)));
                }
            }
        }
        return joined(type.getSimpleName() + "(", sorted(items), ")");
    }

    static boolean isLibrary(Class<?> type) {
        return type.getClassLoader() != Values.class.getClassLoader();
    }

    private static List<String> sorted(List<String> items) {
        Collections.sort(items);
        return items;
    }

    private static String joined(String open, List<String> items, String close) {
        return open + String.join(", ", items) + close;
    }

    private static String quoted(String text, char quote) {
        StringBuilder written = new StringBuilder().append(quote);
        for (int character : text.codePoints().toArray()) {
            if (character == quote || character == '\\') {
                written.append('\\').append((char) character);
            } else if (character == '\n' || character == '\t') {
                written.append(character == '\n' ? "\\n" : "\\t");
            } else if (character < ' ' || Character.getType(character) == Character.SURROGATE) {
                written.append(String.format("\\u%04x", character));
            } else {
                written.appendCodePoint(character);
            }
        }
        return written.append(quote).toString();
    }
}
