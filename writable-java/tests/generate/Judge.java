import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.StringUtils;

/**
 * Each question is a class, its role and some values in hex. Each answer has a line for each value:
 * its bytes when it is written again, and for a key its hash and its order against every value.
 * A value that the class refuses has the line "refused", and "?" in the orders of the others.
 * A generated class must also agree with itself in its raw comparator, equals and hashCode.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class Judge {
  private static final Configuration CONFIGURATION = new Configuration(false);

  public static void main(String[] args) throws Exception {
    StringBuilder out = new StringBuilder();
    for (String question : Files.readAllLines(Paths.get(args[0]))) {
      String[] words = question.split("\t", -1);
      try {
        answer(Class.forName(words[0]), words[1], Arrays.copyOfRange(words, 2, words.length), out);
      } catch (Exception e) {
        throw new Exception(words[0], e);
      }
      out.append("\n");
    }
    System.out.print(out);
  }

  private static void answer(Class type, String role, String[] hex, StringBuilder out)
      throws Exception {
    boolean isGenerated = type.getName().startsWith("generated.");
    List<byte[]> encoded = new ArrayList<>();
    List<Writable> values = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (String digits : hex) {
      byte[] bytes = StringUtils.hexStringToByte(digits);
      encoded.add(bytes);
      try {
        Writable value = read(create(type), bytes);
        value.write(new DataOutputBuffer());
        values.add(value);
        refusals.add(null);
      } catch (IOException | RuntimeException e) {
        values.add(null);
        refusals.add(String.valueOf(e).replace('\n', ' '));
      }
    }
    Writable reused = create(type);
    for (int i = 0; i < hex.length; i++) {
      Writable value = values.get(i);
      if (value == null) {
        out.append("refused: " + refusals.get(i) + "\n");
        continue;
      }
      DataOutputBuffer buffer = new DataOutputBuffer();
      (isGenerated ? read(reused, encoded.get(i)) : value).write(buffer);
      out.append("x").append(StringUtils.byteToHexString(buffer.getData(), 0, buffer.getLength()));
      if (isGenerated && !role.equals("opaque")) {
        check(value.equals(reused) && value.toString().equals(reused.toString()), hex[i]);
        check(!role.equals("value") || hash(value).equals(hash(reused)), hex[i]);
      }
      if (role.equals("key") || role.equals("hashed")) {
        out.append(" " + hash(value) + " ");
      }
      if (role.equals("key")) {
        WritableComparator raw = WritableComparator.get(type);
        check(!isGenerated || raw.getClass() != WritableComparator.class, "no raw comparator");
        for (int j = 0; j < hex.length; j++) {
          if (values.get(j) == null) {
            out.append("?");
            continue;
          }
          int order = Integer.signum(((WritableComparable) value).compareTo(values.get(j)));
          out.append("<=>".charAt(order + 1));
          if (isGenerated) {
            byte[] a = padded(encoded.get(i));
            byte[] b = padded(encoded.get(j));
            int rawOrder = Integer.signum(raw.compare(a, 1, a.length - 2, b, 1, b.length - 2));
            if (rawOrder != order || value.equals(values.get(j)) != (order == 0)) {
              throw new Exception(hex[i] + " and " + hex[j]);
            }
          }
        }
      }
      out.append("\n");
    }
  }

  private static String hash(Writable value) {
    try {
      return String.valueOf(value.hashCode());
    } catch (UnsupportedOperationException | NullPointerException e) {
      return "unknown";
    }
  }

  private static byte[] padded(byte[] bytes) {
    byte[] padded = new byte[bytes.length + 2];
    System.arraycopy(bytes, 0, padded, 1, bytes.length);
    return padded;
  }

  private static Writable create(Class type) {
    return (Writable) ReflectionUtils.newInstance(type, CONFIGURATION);
  }

  private static Writable read(Writable value, byte[] bytes) throws Exception {
    DataInputBuffer in = new DataInputBuffer();
    in.reset(bytes, bytes.length);
    value.readFields(in);
    check(in.available() == 0, "bytes are left of " + StringUtils.byteToHexString(bytes));
    return value;
  }

  private static void check(boolean holds, String what) throws Exception {
    if (!holds) {
      throw new Exception(what);
    }
  }
}
