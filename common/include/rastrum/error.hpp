#pragma once

#include <stdexcept>

namespace rastrum {

/// The base of every error that the library throws. `what()` is one line: the file, the place
/// and the cause.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A wrong argument, an unreadable or malformed file, or a limit passed.
struct InputError : Error {
    using Error::Error;
};

/// A backend cannot run on this machine, or failed while it ran.
struct BackendError : Error {
    using Error::Error;
};

/// An output could not be written. An earlier file of that name is untouched.
struct OutputError : Error {
    using Error::Error;
};

}  // namespace rastrum
