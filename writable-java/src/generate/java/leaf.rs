//! Java for the values that have no parts. In each template, `@` is the stream and `#` the value.

use writable_core::Layout;
use writable_core::layout::Integer;

/// The type, the first value, how it is read and how it is written.
pub(super) type Leaf = [&'static str; 4];

pub(super) fn of(layout: &Layout) -> Option<Leaf> {
    Some(match layout {
        Layout::Boolean => ["boolean", "false", "@.readBoolean()", "@.writeBoolean(#)"],
        Layout::Float => ["float", "0", "@.readFloat()", "@.writeFloat(#)"],
        Layout::Double => ["double", "0", "@.readDouble()", "@.writeDouble(#)"],
        Layout::Utf => ["String", "\"\"", "@.readUTF()", "@.writeUTF(#)"],
        Layout::Text => [
            "Text",
            "new Text()",
            "readInto(new Text(), @)",
            "#.write(@)",
        ],
        Layout::UtilsString => [
            "String",
            "\"\"",
            "WritableUtils.readString(@)",
            "WritableUtils.writeString(@, #)",
        ],
        Layout::CompressedString => [
            "String",
            "\"\"",
            "WritableUtils.readCompressedString(@)",
            "WritableUtils.writeCompressedString(@, #)",
        ],
        Layout::CompressedBytes => [
            "byte[]",
            "new byte[0]",
            "WritableUtils.readCompressedByteArray(@)",
            "WritableUtils.writeCompressedByteArray(@, #)",
        ],
        Layout::Uuid => [
            "UUID",
            "new UUID(0, 0)",
            "new UUID(@.readLong(), @.readLong())",
            "writeUuid(@, #)",
        ],
        Layout::SqoopTimestamp => [
            "Instant",
            "Instant.EPOCH",
            "readSqoopTimestamp(@)",
            "writeSqoopTimestamp(@, #)",
        ],
        Layout::HiveTimestamp => [
            "Instant",
            "Instant.EPOCH",
            "readHiveTimestamp(@)",
            "writeHiveTimestamp(@, #)",
        ],
        Layout::SqoopDecimal => [
            "BigDecimal",
            "BigDecimal.ZERO",
            "readSqoopDecimal(@)",
            "writeSqoopDecimal(@, #)",
        ],
        Layout::HiveDecimal => [
            "BigDecimal",
            "BigDecimal.ZERO",
            "readHiveDecimal(@)",
            "writeHiveDecimal(@, #)",
        ],
        _ => return integer(crate::generate::shape::integer(layout)?),
    })
}

/// The class of Hadoop's that has this layout.
pub(super) fn writable(layout: &Layout) -> Option<&'static str> {
    Some(match layout {
        Layout::Utf8 => "UTF8",
        Layout::Md5 => "MD5Hash",
        Layout::PrimitiveArray => "ArrayPrimitiveWritable",
        Layout::EnumSet => "EnumSetWritable",
        Layout::MapWritable => "MapWritable",
        Layout::SortedMapWritable => "SortedMapWritable",
        Layout::Object => "ObjectWritable",
        Layout::Tuple => "TupleWritable",
        _ => return None,
    })
}

/// A new object of a class.
pub(super) fn create(class: &str) -> String {
    match class {
        // Its constructor is not public.
        "EnumSetWritable" => format!("({class}) WritableFactories.newInstance({class}.class)"),
        _ => format!("new {class}()"),
    }
}

/// An unsigned number has the next wider type, and one of 64 bits has the bits of a `long`.
pub(super) fn integer(integer: Integer) -> Option<Leaf> {
    let [ty, read, write] = match integer {
        Integer::Byte => ["byte", "@.readByte()", "@.writeByte(#)"],
        Integer::UnsignedByte => [
            "int",
            "@.readUnsignedByte()",
            "@.writeByte((int) within(#, 0, 255))",
        ],
        Integer::Short => ["short", "@.readShort()", "@.writeShort(#)"],
        Integer::UnsignedShort => [
            "int",
            "@.readUnsignedShort()",
            "@.writeShort((int) within(#, 0, 65535))",
        ],
        Integer::Char => ["char", "@.readChar()", "@.writeChar(#)"],
        Integer::Int => ["int", "@.readInt()", "@.writeInt(#)"],
        Integer::UnsignedInt => [
            "long",
            "Integer.toUnsignedLong(@.readInt())",
            "@.writeInt((int) within(#, 0, 0xffffffffL))",
        ],
        Integer::Long | Integer::UnsignedLong => ["long", "@.readLong()", "@.writeLong(#)"],
        Integer::VInt => [
            "int",
            "WritableUtils.readVInt(@)",
            "WritableUtils.writeVInt(@, #)",
        ],
        Integer::VLong => [
            "long",
            "WritableUtils.readVLong(@)",
            "WritableUtils.writeVLong(@, #)",
        ],
        Integer::VarInt => [
            "int",
            "((int) readVarint(@, 32))",
            "writeVarint(@, Integer.toUnsignedLong(#))",
        ],
        Integer::UnsignedVarInt => [
            "long",
            "readVarint(@, 32)",
            "writeVarint(@, within(#, 0, 0xffffffffL))",
        ],
        Integer::VarLong | Integer::UnsignedVarLong => {
            ["long", "readVarint(@, 64)", "writeVarint(@, #)"]
        }
        Integer::ZigZagInt => [
            "int",
            "((int) unzigzag(readVarint(@, 32)))",
            "writeVarint(@, zigzag(#))",
        ],
        Integer::ZigZagLong => [
            "long",
            "unzigzag(readVarint(@, 64))",
            "writeVarint(@, zigzag(#))",
        ],
        _ => return None,
    };
    Some([ty, "0", read, write])
}

pub(super) fn fill(template: &str, stream: &str, value: &str) -> String {
    template.replace('@', stream).replace('#', value)
}

/// `value`, which is a `ty`, once its range is checked.
pub(super) fn within(ty: &str, value: &str, least: i64, most: i64) -> String {
    format!(
        "({ty}) within({value}, {}, {})",
        number(least),
        number(most)
    )
}

pub(super) fn boxed(ty: &str) -> &str {
    match ty {
        "boolean" => "Boolean",
        "byte" => "Byte",
        "short" => "Short",
        "char" => "Character",
        "int" => "Integer",
        "long" => "Long",
        "float" => "Float",
        "double" => "Double",
        _ => ty,
    }
}

pub(super) fn number(value: impl Into<i128>) -> String {
    let value = value.into() as i64;
    i32::try_from(value).map_or_else(|_| format!("{value}L"), |small| small.to_string())
}

/// A string literal. Java expands `\u` escapes before it looks for quotes, so none is made for ASCII.
pub(super) fn string(text: &str) -> String {
    let units = text.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\' | ..b' ' | 0x7f..)) => format!("\\{byte:03o}"),
        Ok(byte) => char::from(byte).into(),
        Err(_) => format!("\\u{unit:04x}"),
    });
    format!("\"{}\"", String::from_iter(units))
}
