package java.util.stream;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;

/** The private fields of the JDK's objects, by name. A missing one is a NoSuchFieldError. */
final class JwarpStreamFields extends ClassValue<Field[]> {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final JwarpStreamFields FIELDS = new JwarpStreamFields();

    /** Skips the user's classes: listing their fields would load the fields' types. */
    @Override
    protected Field[] computeValue(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (; type != null; type = type.getSuperclass()) {
            if (type.getClassLoader() != null) continue;
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) fields.add(field);
            }
        }
        return fields.toArray(new Field[0]);
    }

    static Field[] of(Class<?> type) {
        return FIELDS.get(type);
    }

    /** Null if there is none. */
    static Field find(Class<?> type, String name) {
        for (Field field : of(type)) {
            if (field.getName().equals(name)) return field;
        }
        return null;
    }

    static long offset(Class<?> type, String name, Class<?> kind) {
        Field field = find(type, name);
        if (field == null || !kind.isAssignableFrom(field.getType())) throw new NoSuchFieldError(name);
        return UNSAFE.objectFieldOffset(field);
    }

    static Object get(Object holder, String name) {
        return UNSAFE.getReference(holder, offset(holder.getClass(), name, Object.class));
    }

    /** Of any primitive type, held as a device holds it. */
    static long getWord(Object holder, String name) {
        Field field = find(holder.getClass(), name);
        if (field == null) throw new NoSuchFieldError(name);
        long offset = UNSAFE.objectFieldOffset(field);
        if (field.getType() == boolean.class) return UNSAFE.getByte(holder, offset);
        return field.getType() == int.class ? UNSAFE.getInt(holder, offset) : UNSAFE.getLong(holder, offset);
    }

    static void setWord(Object holder, String name, long word) {
        Field field = find(holder.getClass(), name);
        if (field == null) throw new NoSuchFieldError(name);
        if (field.getType() == int.class) UNSAFE.putInt(holder, UNSAFE.objectFieldOffset(field), (int) word);
        else UNSAFE.putLong(holder, UNSAFE.objectFieldOffset(field), word);
    }

    /** For a class whose primitive fields are ints and longs. */
    @SuppressWarnings("unchecked")
    static <T> T copy(T original) {
        Object copy;
        try {
            copy = UNSAFE.allocateInstance(original.getClass());
        } catch (InstantiationException impossible) {
            throw new InternalError(impossible);
        }
        for (Field field : of(original.getClass())) {
            long offset = UNSAFE.objectFieldOffset(field);
            if (field.getType() == int.class) UNSAFE.putInt(copy, offset, UNSAFE.getInt(original, offset));
            else if (field.getType() == long.class) UNSAFE.putLong(copy, offset, UNSAFE.getLong(original, offset));
            else if (!field.getType().isPrimitive()) UNSAFE.putReference(copy, offset, UNSAFE.getReference(original, offset));
        }
        return (T) copy;
    }
}
