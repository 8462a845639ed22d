#include "api/python/bindings.hpp"
#include "api/python/results.hpp"

namespace rastrum::python {
namespace {

struct MissingFileError : InputError {
    using InputError::InputError;
};

nb::object new_exception(nb::module_& module, const char* name, const char* doc,
                         const nb::tuple& bases) {
    const std::string full_name = fmt::format("rastrum.{}", name);
    auto type = nb::steal(PyErr_NewExceptionWithDoc(full_name.c_str(), doc, bases.ptr(), nullptr));
    if (!type) throw nb::python_error();
    module.attr(name) = type;
    return type;
}

/// Translators are tried from the last one back, so a base must be bound before what derives.
template <class Thrown>
nb::object bind_error(nb::module_& module, const char* name, const char* doc,
                      const auto&... bases) {
    nb::object type = new_exception(module, name, doc, nb::make_tuple(nb::handle(bases)...));
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* raised) {
            try {
                std::rethrow_exception(thrown);
            } catch (const Thrown& error) {
                PyErr_SetObject(static_cast<PyObject*>(raised), to_text(error.what()).ptr());
            }
        },
        type.inc_ref().ptr());
    return type;
}

}  // namespace

void bind_errors(nb::module_& module) {
    const nb::object error =
        bind_error<Error>(module, "Error", "The base of this module's errors.", PyExc_Exception);
    const nb::object input = bind_error<InputError>(
        module, "InputError", "A wrong value, a malformed file, or a limit passed.", error,
        PyExc_ValueError);
    // In the other order it would take the __new__ of ValueError, and Dask could not unpickle it.
    bind_error<MissingFileError>(module, "MissingFileError", "A file to be read does not exist.",
                                 PyExc_FileNotFoundError, input);
    bind_error<BackendError>(module, "BackendError", "A backend cannot run here, or failed.", error,
                             PyExc_RuntimeError);
    bind_error<OutputError>(module, "OutputError", "A file could not be written.", error,
                            PyExc_OSError);
    new_exception(module, "LoadWarning", "A fault that a file can be drawn in spite of.",
                  nb::make_tuple(nb::handle(PyExc_UserWarning)));
}

void require_file(const std::filesystem::path& path) {
    std::error_code ignored;
    if (status(path, ignored).type() == std::filesystem::file_type::not_found)
        throw MissingFileError(fmt::format("{}: there is no such file", path.string()));
}

void warn_of(const std::vector<std::string>& messages) {
    for (const std::string& message : messages) {
        const nb::object category = nb::module_::import_("rastrum").attr("LoadWarning");
        if (PyErr_WarnEx(category.ptr(), to_text(message).c_str(), 1) != 0)
            throw nb::python_error();
    }
}

}  // namespace rastrum::python
