#include "common/support/bytes.hpp"
#include "scenes/lua/bindings.hpp"

namespace rastrum::lua {
namespace {

constexpr std::string_view kSandboxSource =
#include "sandbox_source.inc"
    ;

/// Finds a file that is about to be read whole.
std::filesystem::path find_to_read(const Script& script, Call& call) {
    std::filesystem::path path = script.files.find(call.next().text());
    if (!Heap::of(call.state()).has_room(2 * std::filesystem::file_size(path))) {
        throw InputError(path.string() +
                         " is too large for the script's memory; --script-megabytes raises it");
    }
    return path;
}

/// As `io.open` does, it gives nil and the cause for a file that it cannot read.
void read_file(const Script& script, Call& call) {
    try {
        const std::filesystem::path path = find_to_read(script, call);
        call.give(call.next().text() == "rb" ? std::string(Bytes::map_file(path).text())
                                             : read_text(path));
    } catch (const InputError& error) {
        call.give_nil();
        call.give(error.what());
    }
}

}  // namespace

void install_sandbox(Script& script) {
    Interpreter& lua = *script.lua;
    lua.define("_host", "read", [&](Call& call) { read_file(script, call); });
    lua.define("_host", "print", [&](Call& call) { script.print(call.next().text()); });
    lua.define("_host", "exists", [&](Call& call) {
        if (script.files.exists(call.next().text())) call.give_argument(1);
    });
    lua.define("_host", "compile", [&](Call& call) {
        const std::filesystem::path path = find_to_read(script, call);
        lua.compile(call.state(), read_source(path), path.string());
        call.give_top();
    });
    lua.define("_host", "serial", [](Call& call) {
        call.give_integer(static_cast<lua_Integer>(Heap::serial_of(call.state(), 1)));
    });
    lua.define("_host", "first_key", [](Call& call) {
        push_first_key(call.state());
        call.give_top();
    });
    lua.define("_host", "sorted_keys", [](Call& call) {
        sort_keys(call.state());
        call.give_top();
    });
    lua.compile(lua.state(), kSandboxSource, {});
    lua.run(luaL_ref(lua.state(), LUA_REGISTRYINDEX));
}

}  // namespace rastrum::lua
