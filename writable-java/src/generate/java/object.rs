//! The methods that work on decoded values: `compareTo`, `equals`, `hashCode` and `toString`.

use super::class::Class;
use super::leaf;
use super::method::is_hidden;
use crate::Combination;
use crate::generate::Result;
use crate::generate::hash::Hashing;

impl Class<'_> {
    pub fn compare_to(&mut self) -> Result<()> {
        self.open_method(&format!("public int compareTo({} other)", self.name), true);
        self.code.line("int order;");
        self.compare_variants("this.variant", "other.variant");
        self.cases("this.variant", |method| {
            method.each(method.case.order(), |method, _| {
                let places = ["this.", "other."].map(|prefix| method.place(prefix));
                let [a, b] = method.directed(&places);
                let order = method.compare_member(a, b)?;
                method.return_unless_equal(&order);
                Ok(())
            })
        })?;
        self.finish("0");
        Ok(())
    }

    pub fn compare_variants(&mut self, a: &str, b: &str) {
        if self.tag.is_some() {
            self.code.open(format!("if ({a} != {b})"));
            self.code.line(format!("return {a}.compareTo({b});"));
            self.code.close("");
        }
    }

    pub fn finish(&mut self, result: &str) {
        self.code.line(format!("return {result};"));
        self.code.close("");
    }

    pub fn equals(&mut self) -> Result<()> {
        let name = self.name.clone();
        self.open_method("public boolean equals(Object object)", true);
        if self.ty.is_ordered {
            self.finish(&format!(
                "object instanceof {name} && compareTo(({name}) object) == 0"
            ));
            return Ok(());
        }
        self.finish(&format!(
            "object instanceof {name} && same(parts(), (({name}) object).parts())"
        ));
        self.open_method("private List<Object> parts()", false);
        self.code.line("List<Object> parts = new ArrayList<>();");
        if self.tag.is_some() {
            self.code.line("parts.add(this.variant.tag);");
        }
        self.cases("this.variant", |method| {
            method.all(|method, member| {
                if !is_hidden(member) {
                    method
                        .code
                        .line(format!("parts.add({});", method.place("this.")));
                }
                Ok(())
            })
        })?;
        self.finish("parts");
        Ok(())
    }

    pub fn hash_code(&mut self) -> Result<()> {
        self.code.line("");
        let remark = match (&self.ty.hashing, self.ty.is_ordered) {
            (Hashing::Unknown(why), _) => Some(format!(
                "The hash is not known: {why}. A false one would send keys to the wrong partitions, so write this method by hand."
            )),
            (Hashing::Assumed, true) => {
                Some("A layout gives no hash. This is that of a plain Rust derive.".into())
            }
            (Hashing::Assumed, false) => {
                Some("This class is not a key, and its hash is for Java alone.".into())
            }
            (Hashing::Known(_), _) => None,
        };
        remark
            .iter()
            .for_each(|remark| self.code.comment("//", remark));
        self.code.line("@Override");
        self.code.open("public int hashCode()");
        let operator = match (&self.ty.hashing, self.ty.is_ordered) {
            (Hashing::Unknown(_), _) => {
                let message = leaf::string("hashCode has to be written by hand");
                self.code.line(format!(
                    "throw new UnsupportedOperationException({message});"
                ));
                self.code.close("");
                return Ok(());
            }
            (Hashing::Assumed, false) => {
                self.finish("hashOf(parts())");
                return Ok(());
            }
            (Hashing::Known(Combination::Xor), _) => '^',
            _ => '+',
        };
        self.code.line("int hash = 0;");
        self.cases("this.variant", |method| {
            if method.case.constant != 0 {
                method
                    .code
                    .line(format!("hash = {};", method.case.constant));
            }
            method.all(|method, member| {
                let Some((factor, hash)) = &member.term else {
                    return Ok(());
                };
                let factor = if *factor == 1 {
                    String::new()
                } else {
                    format!("{factor} * ")
                };
                let hash = method.hash_member(hash)?;
                method
                    .code
                    .line(format!("hash {operator}= {factor}{hash};"));
                Ok(())
            })
        })?;
        self.finish("hash");
        Ok(())
    }

    pub fn print(&mut self) -> Result<()> {
        self.open_method("public String toString()", true);
        let opening = if self.tag.is_some() {
            "this.variant + \"{\""
        } else {
            "\"{\""
        };
        self.code.line(format!(
            "StringJoiner text = new StringJoiner(\", \", {opening}, \"}}\");"
        ));
        self.cases("this.variant", |method| {
            method.all(|method, member| {
                if !is_hidden(member) {
                    let name = method.place("");
                    method
                        .code
                        .line(format!("text.add(\"{name}=\" + show(this.{name}));"));
                }
                Ok(())
            })
        })?;
        self.finish("text.toString()");
        Ok(())
    }
}
