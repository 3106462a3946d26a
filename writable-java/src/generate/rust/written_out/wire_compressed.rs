#[derive(Writable)]
struct Plain(#[writable(with = writable::encoding::Rest)] Vec<u8>);

pub fn read_compressed<'de, T>(
    count: Count,
    input: &mut impl Input<'de>,
    read: impl FnOnce(&mut writable::SliceInput<'_, '_>) -> Result<T>,
) -> Result<T> {
    let part: writable::CompressedWritable<Plain> = read_recounted(count, input)?;
    input.nested(|input| input.read_expanded(&part.get()?.0, read))
}

pub fn write_compressed(count: Count, out: &mut impl Output, write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    write_recounted(count, &writable::CompressedWritable::new(Plain(bytes)), out)
}
