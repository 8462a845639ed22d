#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include <rastrum/load_options.hpp>

#include "scenes/lua/call.hpp"

namespace rastrum::lua {

/// A Lua state under limits of time and memory, whose errors name a file and a line. It has only
/// the libraries that cannot reach outside it. It must be owned by a `shared_ptr`.
class Interpreter : public std::enable_shared_from_this<Interpreter> {
public:
    /// It may throw InputError, which becomes a Lua error at the caller's line.
    using Function = std::function<void(Call&)>;

    /// `footprint` gives the bytes that the script has made the host allocate.
    Interpreter(const std::string& main_file, const ScriptOptions& limits,
                std::function<std::size_t()> footprint);

    lua_State* state() const { return state_.get(); }
    static Interpreter& of(lua_State* state);

    /// Defines `table.name`, and the global table if it is new.
    void define(const char* table, const char* name, Function function);
    /// A name that begins with "__" is a metamethod.
    template <class T>
    void define_method(const char* name, Function function) {
        define_method(kTypeName<T>, name, std::move(function));
    }
    template <class T>
    void define_type() {
        push_metatable(kTypeName<T>);
        lua_pop(state(), 1);
    }
    template <class T>
    void define_object(const char* table, const char* name, const T& value) {
        push_global_table(table);
        Call(state(), 0).give(value);
        lua_setfield(state(), -2, name);
        lua_pop(state(), 1);
    }

    /// Pushes the function of a source text, never of bytecode. Lines count in errors only where
    /// `file` is given.
    void compile(lua_State* thread, std::string_view source, const std::string& file);

    /// Calls a kept function and returns its first result, which lasts until the next run.
    /// Throws SourceError.
    Value run(int function, std::optional<double> argument = {});

    /// For host code that could run long: throws once the time is up, or if the host cannot take
    /// `more_bytes`.
    void check_limits(std::size_t more_bytes = 0) const;

    /// The innermost line of a script that a coroutine is running. Level 0 is the running function.
    SourceLine line_in(lua_State* thread, int first_level = 0) const;

private:
    struct Binding {
        std::string name;
        int skipped_arguments;
        Function function;
    };

    static int enter_host(lua_State* thread);
    static void check_time(lua_State* thread, lua_Debug* event);

    void push_function(Binding binding);
    void push_global_table(const char* table);
    void push_metatable(const char* type);
    void define_method(const char* type, const char* name, Function function);
    int call_host(const Binding& binding, lua_State* thread);
    int resume_within_time(lua_State* thread, int arguments);
    std::string located(std::string message, SourceLine at) const;
    std::size_t byte_limit() const;
    std::string too_slow() const;
    std::string too_large() const;

    double seconds_;
    std::size_t megabytes_;
    std::function<std::size_t()> footprint_;
    std::set<std::string, std::less<>> files_;
    std::string_view main_file_;
    std::deque<Binding> bindings_;
    std::atomic<bool> expired_ = false;
    /// Held while a script is in the host's code, which it never enters once it has expired.
    std::mutex host_mutex_;
    Heap heap_;
    std::unique_ptr<lua_State, decltype(&lua_close)> state_;
};

}  // namespace rastrum::lua
