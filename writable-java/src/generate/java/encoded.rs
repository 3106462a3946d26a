//! The methods that work on encoded values, each at a `Cursor`.

use super::class::Class;
use super::leaf;
use super::method::Side;
use crate::generate::Result;

impl Class<'_> {
    pub fn compare_raw(&mut self) -> Result<()> {
        let sides = [Side::reading("a", "a_", "A"), Side::reading("b", "b_", "B")];
        let parameters = String::from_iter(sides.iter().map(|side| self.parameters(side)));
        let head = format!("private static int compare(Cursor a, Cursor b{parameters})");
        self.open_method(&format!("{head} throws IOException"), false);
        self.code.line("int order;");
        for side in &sides {
            let variant = self.read_head(side)?;
            if self.tag.is_some() {
                let (class, name) = (&self.name, side.name("variant"));
                self.code
                    .line(format!("{class}Variant {name} = {variant};"));
            }
        }
        self.compare_variants("variantA", "variantB");
        self.cases("variantA", |method| method.compare_raw_members(&sides))?;
        self.finish("0");
        Ok(())
    }

    pub fn skip(&mut self) -> Result<()> {
        let side = Side::reading("in", "a_", "");
        let head = format!(
            "private static void skip(Cursor in{})",
            self.parameters(&side)
        );
        self.open_method(&format!("{head} throws IOException"), false);
        let variant = self.read_head(&side)?;
        self.pass(&variant, &side)?;
        self.code.close("");
        Ok(())
    }

    /// Finds the version of a record that does not give it.
    pub fn fit(&mut self) -> Result<()> {
        let side = Side::reading("ahead", "a_", "");
        let head = format!(
            "private static long fit(DataInput in{})",
            self.parameters(&side)
        );
        self.open_method(&head, false);
        let versions = self.ty.versions.iter().flat_map(|x| [x.current, x.oldest]);
        let versions = Vec::from_iter(versions.map(leaf::number)).join(", ");
        self.code.open(format!(
            "return newestThatFits(in, {versions}, {}, (ahead, version) ->",
            self.ty.ends_record
        ));
        self.pass(&self.read_variant(&side)?, &side)?;
        self.code.close(");");
        self.code.close("");
        Ok(())
    }

    fn pass(&mut self, variant: &str, side: &Side) -> Result<()> {
        self.cases(variant, |method| method.all(|method, _| method.pass(side)))
    }
}
