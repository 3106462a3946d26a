import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.Writable;

/** Prints each concrete Writable in a folder of classes. Each twin that is a record must be in one. */
public final class Twins {
  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[0]);
    List<Class<?>> records = new ArrayList<>();
    List<Type> held = new ArrayList<>();
    for (Path file : Files.walk(folder).filter(x -> x.toString().endsWith(".class")).sorted().toList()) {
      String name = folder.relativize(file).toString().replace(".class", "").replace('/', '.');
      Class<?> type = Class.forName(name, false, Twins.class.getClassLoader());
      if (type.isRecord() && type.getPackageName().equals("com.example.values")) {
        records.add(type);
      }
      if (Writable.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
        System.out.println(name);
        if (type.getGenericSuperclass() instanceof ParameterizedType holder) {
          Type content = holder.getActualTypeArguments()[0];
          held.add(content instanceof ParameterizedType generic ? generic.getRawType() : content);
        }
      }
    }
    records.removeAll(held);
    if (!records.isEmpty()) {
      throw new Exception("give each of these a class in Held.java: " + records);
    }
  }
}
