#include "scenes/lua/interpreter.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <system_error>
#include <thread>

#include <fmt/core.h>

namespace rastrum::lua {
namespace {

/// The name of source that belongs to no file. Lua shows it without the "=".
constexpr std::string_view kInternalChunk = "=sandbox";

/// A few microseconds of work.
constexpr int kInstructionsBetweenChecks = 1000;

/// Lua cuts the front off a long file name in its messages.
std::string as_lua_shows(const std::string& file) {
    return file.size() < LUA_IDSIZE ? file : "..." + file.substr(file.size() - (LUA_IDSIZE - 4));
}

}  // namespace

SourceLine Call::line() const { return Interpreter::of(state_).line_in(state_, 1); }

Interpreter::Interpreter(const std::string& main_file, const ScriptOptions& limits,
                         std::function<std::size_t()> footprint)
    : seconds_(limits.seconds),
      megabytes_(limits.megabytes),
      footprint_(std::move(footprint)),
      files_{main_file},
      main_file_(*files_.begin()),
      state_(lua_newstate(Heap::reallocate, &heap_), lua_close) {
    if (!state_) throw std::bad_alloc();
    if (!(seconds_ > 0) || megabytes_ == 0)
        throw InputError("the limits of a script must be above 0");
    // Outside a run only an allocation can fail, and Lua would abort.
    lua_atpanic(state(), [](lua_State*) -> int { throw std::bad_alloc(); });
    // Every coroutine inherits these two.
    *static_cast<Interpreter**>(lua_getextraspace(state())) = this;
    lua_sethook(state(), check_time, LUA_MASKCOUNT, kInstructionsBetweenChecks);
    for (const auto& [name, open] : {luaL_Reg{LUA_GNAME, luaopen_base},
                                     {LUA_TABLIBNAME, luaopen_table},
                                     {LUA_STRLIBNAME, luaopen_string},
                                     {LUA_MATHLIBNAME, luaopen_math},
                                     {LUA_UTF8LIBNAME, luaopen_utf8},
                                     {LUA_COLIBNAME, luaopen_coroutine}}) {
        luaL_requiref(state(), name, open, 1);
        lua_pop(state(), 1);
    }
}

Interpreter& Interpreter::of(lua_State* state) {
    return **static_cast<Interpreter**>(lua_getextraspace(state));
}

void Interpreter::push_function(Binding binding) {
    lua_pushlightuserdata(state(), &bindings_.emplace_back(std::move(binding)));
    lua_pushcclosure(state(), enter_host, 1);
}

void Interpreter::push_global_table(const char* table) {
    lua_pushglobaltable(state());
    luaL_getsubtable(state(), -1, table);
    lua_remove(state(), -2);
}

void Interpreter::push_metatable(const char* type) {
    if (luaL_newmetatable(state(), type) == 0) return;
    // Hidden, so that a script cannot give the type a finalizer.
    lua_pushstring(state(), type);
    lua_setfield(state(), -2, "__metatable");
}

void Interpreter::define(const char* table, const char* name, Function function) {
    push_global_table(table);
    // The sandbox's own functions speak under the names that scripts know them by.
    push_function(
        {table[0] == '_' ? "" : fmt::format("{}.{}: ", table, name), 0, std::move(function)});
    lua_setfield(state(), -2, name);
    lua_pop(state(), 1);
}

void Interpreter::define_method(const char* type, const char* name, Function function) {
    const int top = lua_gettop(state());
    push_metatable(type);
    const bool is_operator = name[0] == '_';
    if (!is_operator) luaL_getsubtable(state(), -1, "__index");
    push_function({fmt::format("{}: ", name), is_operator ? 0 : 1, std::move(function)});
    lua_setfield(state(), -2, name);
    lua_settop(state(), top);
}

std::string Interpreter::too_slow() const {
    return fmt::format("the script ran past its limit of {:g} s; --script-seconds raises it",
                       seconds_);
}

std::string Interpreter::too_large() const {
    return fmt::format(
        "the script needs more than its limit of {} MB; --script-megabytes raises it", megabytes_);
}

std::size_t Interpreter::byte_limit() const { return std::min(megabytes_, SIZE_MAX >> 21) << 20; }

void Interpreter::check_limits(std::size_t more_bytes) const {
    if (expired_) throw InputError(too_slow());
    if (footprint_() + more_bytes > byte_limit()) throw InputError(too_large());
}

void Interpreter::check_time(lua_State* thread, lua_Debug* /*event*/) {
    if (!of(thread).expired_) return;
    // From now on every instruction fails, so catching the error gains nothing.
    lua_sethook(thread, check_time, LUA_MASKCOUNT, 1);
    luaL_error(thread, "out of time");
}

int Interpreter::call_host(const Binding& binding, lua_State* thread) {
    const std::lock_guard lock(host_mutex_);
    if (expired_) throw InputError(too_slow());
    if (!heap_.has_room(0)) throw InputError(too_large());
    Call call(thread, binding.skipped_arguments);
    binding.function(call);
    heap_.outside_bytes = footprint_();
    if (!heap_.has_room(0)) lua_gc(thread, LUA_GCCOLLECT);
    if (!heap_.has_room(0)) throw InputError(too_large());
    return call.results();
}

/// Lua catches every exception and keeps none, so ours become Lua errors here. Its own are not
/// derived from std::exception, and pass through.
int Interpreter::enter_host(lua_State* thread) {
    Interpreter& self = of(thread);
    const Binding& binding = *static_cast<Binding*>(lua_touserdata(thread, lua_upvalueindex(1)));
    std::string message;
    try {
        return self.call_host(binding, thread);
    } catch (const SourceError& error) {
        message = error.what();
    } catch (const std::bad_alloc&) {
        message = self.line_in(thread).says("out of memory");
    } catch (const std::exception& error) {
        message = self.line_in(thread).says(binding.name + error.what());
    }
    lua_settop(thread, 0);
    lua_pushlstring(thread, message.data(), message.size());
    return lua_error(thread);
}

SourceLine Interpreter::line_in(lua_State* thread, int first_level) const {
    lua_Debug frame;
    // Few of the sandbox's functions nest, and finding a frame costs its depth.
    constexpr int kDeepestSearch = 100;
    for (int level = first_level;
         level < kDeepestSearch && lua_getstack(thread, level, &frame) != 0; ++level) {
        lua_getinfo(thread, "Sl", &frame);
        if (frame.source[0] != '@') continue;
        if (const auto file = files_.find(frame.source + 1); file != files_.end())
            return {*file, frame.currentline};
    }
    return {main_file_};
}

/// One line that starts with the whole name of a script.
std::string Interpreter::located(std::string message, SourceLine at) const {
    std::ranges::replace_if(message, [](unsigned char c) { return c < ' '; }, ' ');
    for (const std::string& file : files_) {
        if (message.starts_with(file + ":")) return message;
        const std::string shown = as_lua_shows(file);
        if (message.starts_with(shown + ":")) return file + message.substr(shown.size());
    }
    if (message.starts_with(std::string(kInternalChunk.substr(1)) + ":"))
        message.erase(0, message.find(' ') + 1);
    return at.says(message);
}

void Interpreter::compile(lua_State* thread, std::string_view source, const std::string& file) {
    if (!file.empty()) files_.insert(file);
    const std::string name = file.empty() ? std::string(kInternalChunk) : "@" + file;
    const int status = luaL_loadbufferx(thread, source.data(), source.size(), name.c_str(), "t");
    if (status == LUA_OK) return;
    throw SourceError(
        located(status == LUA_ERRMEM ? too_large() : lua_tostring(thread, -1), {file}));
}

/// Lua looks at the time only between instructions, so one call of its library, such as a pattern
/// that backtracks for years, cannot be interrupted. The script therefore runs on a thread of its
/// own. If that does not stop when told to, it is cut off from the host and left behind.
int Interpreter::resume_within_time(lua_State* thread, int arguments) {
    std::packaged_task<int()> task([this, thread, arguments] {
        heap_.limit = byte_limit();
        int results = 0;
        const int status = lua_resume(thread, nullptr, arguments, &results);
        heap_.limit = SIZE_MAX;  // Outside a run, nothing could catch a refusal.
        return status;
    });
    std::future<int> status = task.get_future();
    std::thread worker;
    try {
        worker =
            std::thread([task = std::move(task), self = shared_from_this()]() mutable { task(); });
    } catch (const std::system_error&) {
        throw SourceError({main_file_}, "out of memory or threads: the script cannot start");
    }

    using Seconds = std::chrono::duration<double>;
    constexpr double kForever = 1e8, kGrace = 0.5;
    if (status.wait_for(Seconds(std::min(seconds_, kForever))) == std::future_status::timeout) {
        expired_ = true;
        {
            const std::lock_guard until_it_leaves_the_host(host_mutex_);
        }
        if (status.wait_for(Seconds(kGrace)) == std::future_status::timeout) {
            worker.detach();
            throw SourceError({main_file_}, too_slow());
        }
    }
    worker.join();
    return status.get();
}

Value Interpreter::run(int function, std::optional<double> argument) {
    if (expired_) throw SourceError({main_file_}, too_slow());
    heap_.outside_bytes = footprint_();
    lua_settop(state(), 0);
    // A coroutine keeps its stack after an error, so any kind of error can be given its line.
    lua_State* thread = lua_newthread(state());
    lua_rawgeti(thread, LUA_REGISTRYINDEX, function);
    if (argument) lua_pushnumber(thread, *argument);
    const int status = resume_within_time(thread, argument ? 1 : 0);

    const SourceLine at = line_in(thread);
    if (expired_) throw SourceError(at, too_slow());
    if (status == LUA_ERRMEM) throw SourceError(at, too_large());
    if (status == LUA_YIELD) throw SourceError(at, "attempt to yield from outside a coroutine");
    if (status != LUA_OK) {
        const char* message = lua_tostring(thread, -1);
        throw SourceError(
            located(message ? message
                            : fmt::format("a {} was raised as an error", luaL_typename(thread, -1)),
                    at));
    }
    lua_settop(thread, 1);
    return {thread, 1, "the result"};
}

}  // namespace rastrum::lua
