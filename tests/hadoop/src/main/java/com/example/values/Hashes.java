package com.example.values;

import com.example.exchange.Recipe;
import com.example.exchange.Suite;
import com.example.exchange.Type;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.shaded.org.apache.commons.lang3.builder.HashCodeBuilder;

/** The ways to write a {@code hashCode} that the manual gives a recipe for. */
public final class Hashes {
  public static void main(String[] args) throws IOException {
    new Suite()
        .add("Objects.hash", Listed.type(Listed::byObjects))
        .add("by hand", Listed.type(Listed::byHand))
        .add("HashCodeBuilder", Built.TYPE)
        .answer(args);
  }

  record Listed(
      long a, long b, double c, double d, boolean e, boolean f, String g, Text h, Text i,
      ToIntFunction<Listed> hash) {

    static Type<Listed> type(ToIntFunction<Listed> hash) {
      Function<Recipe, Listed> build =
          r ->
              new Listed(
                  r.nextLong(), r.nextLong(), r.nextDouble(), r.nextDouble(), r.nextBoolean(),
                  r.nextBoolean(), r.nextString(), new Text(r.nextString()),
                  new Text(r.nextBytes()), hash);
      return Type.of(
          build,
          (out, v) -> v.write(out),
          in ->
              new Listed(
                  in.readLong(), in.readLong(), in.readDouble(), in.readDouble(), in.readBoolean(),
                  in.readBoolean(), in.readUTF(), Wire.readText(in), Wire.readText(in), hash));
    }

    void write(DataOutput out) throws IOException {
      out.writeLong(a);
      out.writeLong(b);
      out.writeDouble(c);
      out.writeDouble(d);
      out.writeBoolean(e);
      out.writeBoolean(f);
      out.writeUTF(g);
      h.write(out);
      i.write(out);
    }

    int byObjects() {
      return Objects.hash(
          a, new LongWritable(b), c, new DoubleWritable(d), e, new BooleanWritable(f), g, h, i);
    }

    int byHand() {
      int result = 1;
      result = 31 * result + (int) (a ^ a >>> 32);
      result = 31 * result + (int) b;
      result = 31 * result + Double.hashCode(c);
      result = 31 * result + new DoubleWritable(d).hashCode();
      result = 31 * result + (e ? 1231 : 1237);
      result = 31 * result + (f ? 0 : 1);
      result = 31 * result + g.hashCode();
      result = 31 * result + h.hashCode();
      return 31 * result + i.hashCode();
    }

    @Override
    public int hashCode() {
      return hash.applyAsInt(this);
    }
  }

  record Built(
      boolean a, byte b, short c, char d, int e, long f, float g, double h, String i) {
    static final Type<Built> TYPE = Type.of(Built::new, (out, v) -> v.write(out), Built::new);

    Built(Recipe r) {
      this(
          r.nextBoolean(), r.nextByte(), r.nextShort(), r.nextChar(), r.nextInt(), r.nextLong(),
          r.nextFloat(), r.nextDouble(), r.nextBoolean() ? r.nextString() : null);
    }

    Built(DataInput in) throws IOException {
      this(
          in.readBoolean(), in.readByte(), in.readShort(), in.readChar(), in.readInt(),
          in.readLong(), in.readFloat(), in.readDouble(), in.readBoolean() ? in.readUTF() : null);
    }

    void write(DataOutput out) throws IOException {
      out.writeBoolean(a);
      out.writeByte(b);
      out.writeShort(c);
      out.writeChar(d);
      out.writeInt(e);
      out.writeLong(f);
      out.writeFloat(g);
      out.writeDouble(h);
      out.writeBoolean(i != null);
      if (i != null) {
        out.writeUTF(i);
      }
    }

    @Override
    public int hashCode() {
      HashCodeBuilder builder = new HashCodeBuilder(17, 37);
      builder.append(a).append(b).append(c).append(d).append(e).append(f).append(g).append(h);
      return builder.append(i).toHashCode();
    }
  }
}
