//! Looks up each of the engine's methods at its first call.
//!
//! gdext asks for every method of every class as it starts, and fails if one is missing, as it is in
//! an engine built without some module. Its own lazy tables cannot be used with threads. So GRS hands
//! gdext an interface in which a method bind is a [`Method`] of ours.
#![expect(unsafe_code, reason = "these are functions of Godot's C interface")]

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::builtin::StringName;
use godot::sys::{
    self, GDExtensionInt as Int, GDExtensionInterfaceClassdbGetMethodBind as GetBind,
    GDExtensionInterfaceObjectMethodBindCall as Call,
    GDExtensionInterfaceObjectMethodBindPtrcall as Ptrcall, GDExtensionMethodBindPtr as Bind,
};

const GET_BIND: &CStr = c"classdb_get_method_bind";
const CALL: &CStr = c"object_method_bind_call";
const PTRCALL: &CStr = c"object_method_bind_ptrcall";

type AnyFunction = unsafe extern "C" fn();

/// Godot's own interface functions, which ours pass their calls on to.
struct Interface {
    get_proc_address: unsafe extern "C" fn(*const c_char) -> Option<AnyFunction>,
    get_bind: GetBind,
    call: Call,
    ptrcall: Ptrcall,
}

static GODOT: OnceLock<Interface> = OnceLock::new();

pub struct Method {
    /// The name is `Class.method`. It is no `StringName`, which would have to be freed before Godot
    /// ends.
    name: &'static str,
    hash: Int,
    /// Godot's method bind, which is null until the first call.
    bind: AtomicPtr<c_void>,
}

impl Method {
    /// `hash` identifies the method's signature, which Godot keeps working in later versions.
    pub const fn new(name: &'static str, hash: Int) -> Self {
        Self { name, hash, bind: AtomicPtr::new(std::ptr::null_mut()) }
    }

    /// Returns the pointer that gdext's interface takes as a method bind.
    pub fn as_bind(&'static self) -> Bind {
        std::ptr::from_ref(self).cast()
    }
}

/// Returns what gdext should use in place of Godot's `get_proc_address`.
///
/// # Safety
/// The argument must be the one that Godot gave the entry symbol.
pub unsafe fn lazy(
    godots: sys::GDExtensionInterfaceGetProcAddress,
) -> sys::GDExtensionInterfaceGetProcAddress {
    let find = godots?;
    // SAFETY: each name has had this signature since Godot 4.1.
    let interface = unsafe {
        Interface {
            get_proc_address: find,
            get_bind: transmute::<AnyFunction, GetBind>(find(GET_BIND.as_ptr())?),
            call: transmute::<AnyFunction, Call>(find(CALL.as_ptr())?),
            ptrcall: transmute::<AnyFunction, Ptrcall>(find(PTRCALL.as_ptr())?),
        }
    };
    GODOT.get_or_init(|| interface);
    Some(get_proc_address)
}

fn godot() -> &'static Interface {
    GODOT.get().expect("only `lazy` hands these functions out")
}

unsafe extern "C" fn get_proc_address(name: *const c_char) -> Option<AnyFunction> {
    // SAFETY: gdext passes a C string, and casts the result back to the signature of that name.
    unsafe {
        match CStr::from_ptr(name) {
            it if it == GET_BIND => Some(transmute::<GetBind, AnyFunction>(get_bind)),
            it if it == CALL => Some(transmute::<Call, AnyFunction>(call)),
            it if it == PTRCALL => Some(transmute::<Ptrcall, AnyFunction>(ptrcall)),
            _ => (godot().get_proc_address)(name),
        }
    }
}

unsafe extern "C" fn get_bind(
    class: sys::GDExtensionConstStringNamePtr,
    method: sys::GDExtensionConstStringNamePtr,
    hash: Int,
) -> Bind {
    // SAFETY: gdext's `StringName` has the layout of Godot's, and both live through this call.
    let (class, method) = unsafe { (&*class.cast::<StringName>(), &*method.cast::<StringName>()) };
    // gdext asks once for each method, and keeps its tables for as long as the library is loaded.
    let name = Box::leak(format!("{class}.{method}").into_boxed_str());
    Box::leak(Box::new(Method::new(name, hash))).as_bind()
}

/// # Safety
/// The argument must have come from [`Method::as_bind`].
unsafe fn godots_bind(ours: Bind) -> Bind {
    // SAFETY: such a method is never freed.
    let method = unsafe { &*ours.cast::<Method>() };
    let known = method.bind.load(Ordering::Acquire);
    if known.is_null() { look_up(method) } else { known.cast() }
}

/// Asks Godot for a method's bind. Threads that race here find the same one.
///
/// Ask `ClassDb` before calling a static method of a class that a module brings: a call has no way
/// to fail, so a missing method ends the game.
#[cold]
fn look_up(method: &Method) -> Bind {
    let (class, name) = method.name.split_once('.').unwrap_or_default();
    let [class, name] = [class, name].map(StringName::from);
    let pointer = |name| std::ptr::from_ref::<StringName>(name).cast();
    // SAFETY: both names live through the call.
    let bind = unsafe { (godot().get_bind)(pointer(&class), pointer(&name), method.hash) };
    assert!(!bind.is_null(), "GRS needs {}, which this build of Godot leaves out", method.name);
    method.bind.store(bind.cast_mut().cast(), Ordering::Release);
    bind
}

unsafe extern "C" fn call(
    bind: Bind,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: Int,
    result: sys::GDExtensionUninitializedVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: every bind that gdext has is one of ours, and the rest is passed on unchanged.
    unsafe { (godot().call)(godots_bind(bind), object, arguments, count, result, error) }
}

unsafe extern "C" fn ptrcall(
    bind: Bind,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: every bind that gdext has is one of ours, and the rest is passed on unchanged.
    unsafe { (godot().ptrcall)(godots_bind(bind), object, arguments, result) }
}
