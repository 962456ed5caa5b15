package dev.weir.jobs;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtMethod;
import javassist.LoaderClassPath;
import javassist.Modifier;
import javassist.NotFoundException;
import javassist.bytecode.ClassFile;
import javassist.bytecode.ConstPool;

/** Links a jar against a class path statically, which also covers the paths that no test takes. */
final class Linkage {
  private final ClassPool pool = new ClassPool(false);
  private final Set<String> missingMembers = new TreeSet<>();
  private final Set<String> overrides = new TreeSet<>();
  private final Set<String> brokenInheritance = new TreeSet<>();

  Linkage(Path jar, String classPath) throws IOException, NotFoundException {
    pool.appendPathList(classPath);
    pool.appendClassPath(jar.toString());
    pool.appendClassPath(new LoaderClassPath(ClassLoader.getPlatformClassLoader()));
    try (JarFile classes = new JarFile(jar.toFile())) {
      for (JarEntry entry : classes.stream().filter(e -> e.getName().endsWith(".class")).toList()) {
        try (DataInputStream in = new DataInputStream(classes.getInputStream(entry))) {
          ClassFile classFile = new ClassFile(in);
          check(classFile.getConstPool());
          checkInheritance(pool.get(classFile.getName()));
        }
      }
    }
  }

  /** The methods and fields that the jar refers to, and that neither it nor the class path has. */
  Set<String> getMissingMembers() {
    return missingMembers;
  }

  /** The jar's methods that override one of Spark's, by name and descriptor. */
  Set<String> getOverrides() {
    return overrides;
  }

  /** Spark's abstract methods that are not implemented, and final ones that are overridden. */
  Set<String> getBrokenInheritance() {
    return brokenInheritance;
  }

  private void checkInheritance(CtClass type) throws NotFoundException {
    List<CtMethod> inherited = new ArrayList<>();
    for (CtClass supertype : findSupertypes(type)) {
      Arrays.stream(supertype.getDeclaredMethods())
          .filter(method -> (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0)
          .forEach(inherited::add);
    }
    Set<String> declared = new HashSet<>();
    Arrays.stream(type.getDeclaredMethods()).forEach(method -> declared.add(getKey(method)));
    Set<String> implemented = new HashSet<>(declared);
    inherited.stream()
        .filter(method -> !Modifier.isAbstract(method.getModifiers()))
        .forEach(method -> implemented.add(getKey(method)));

    for (CtMethod method : inherited) {
      // A Scala trait's own equals never runs in a Java class, so nothing calls its super accessor.
      if (!method.getDeclaringClass().getName().startsWith("org.apache.spark.")
          || method.getName().endsWith("$$super$equals")) {
        continue;
      }
      String key = getKey(method);
      boolean isOverridden = declared.contains(key);
      if (isOverridden) {
        overrides.add(type.getSimpleName() + "." + key);
      }
      if ((isOverridden && Modifier.isFinal(method.getModifiers()))
          || (!implemented.contains(key) && !Modifier.isAbstract(type.getModifiers()))) {
        brokenInheritance.add(type.getSimpleName() + "." + key);
      }
    }
  }

  private static String getKey(CtMethod method) {
    return method.getName() + method.getSignature();
  }

  private static Set<CtClass> findSupertypes(CtClass type) throws NotFoundException {
    List<CtClass> direct = new ArrayList<>(List.of(type.getInterfaces()));
    if (type.getSuperclass() != null) {
      direct.add(type.getSuperclass());
    }
    Set<CtClass> all = new HashSet<>(direct);
    for (CtClass supertype : direct) {
      all.addAll(findSupertypes(supertype));
    }
    return all;
  }

  private void check(ConstPool constants) {
    for (int i = 1; i < constants.getSize(); i++) {
      int tag = constants.getTag(i);
      if (tag >= ConstPool.CONST_Fieldref && tag <= ConstPool.CONST_InterfaceMethodref) {
        String owner = constants.getClassInfo(constants.getMemberClass(i));
        int member = constants.getMemberNameAndType(i);
        String name = constants.getUtf8Info(constants.getNameAndTypeName(member));
        String type = constants.getUtf8Info(constants.getNameAndTypeDescriptor(member));
        if (!owner.startsWith("java.") && !owner.startsWith("[") && !has(owner, name, type, tag)) {
          missingMembers.add(owner + "." + name + type);
        }
      }
    }
  }

  private boolean has(String owner, String name, String type, int tag) {
    try {
      CtClass found = pool.get(owner);
      if (tag == ConstPool.CONST_Fieldref) {
        return found.getField(name, type) != null;
      }
      Object member =
          name.equals("<init>") ? found.getConstructor(type) : found.getMethod(name, type);
      return member != null && found.isInterface() == (tag == ConstPool.CONST_InterfaceMethodref);
    } catch (NotFoundException e) {
      return false;
    }
  }
}
