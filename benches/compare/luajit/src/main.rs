//! LuaJIT's turns. Each line of input names a form, and gets that turn's nanoseconds and checksum.

#[path = "../../src/fields/lua.rs"]
mod lua;
#[path = "../../src/fields/work.rs"]
#[expect(
    dead_code,
    reason = "the other languages are written by the other program"
)]
mod work;

fn main() {
    let fields = work::fields(work::FIELDS);
    let (mut hosted, mut whole, mut uncompiled) = (
        lua::hosted(&fields),
        lua::whole(&fields, ""),
        lua::whole(&fields, "jit.off()"),
    );
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let (time, checksum) = match line.as_str() {
            "hosted" => hosted(),
            "whole" => whole(),
            _ => uncompiled(),
        };
        println!("{} {checksum}", time.as_nanos());
    }
}
