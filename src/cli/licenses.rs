//! `chomp licenses`.

use super::{Context, Done};

const NOTICES: &str = concat!(
    include_str!("../../LICENSE"),
    "\nFigures use the font DejaVu Sans, which is built into the program under these terms:\n\n",
    include_str!("../../LICENSE-DejaVu"),
    "\n",
    include_str!("../../LICENSE-THIRD-PARTY"),
);

pub fn run(context: &Context) -> Done {
    context.common.output.is_not_for_a_table("this command writes no table")?;
    context.saved(context.destination()?.save(NOTICES.as_bytes())?);
    Ok(())
}
