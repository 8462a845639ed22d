#include "scenes/readers/text_encoding.hpp"

#include <string>

#include <fmt/core.h>
#include <iconv.h>

#include <rastrum/error.hpp>

namespace rastrum {

bool is_utf16(const Bytes& file) {
    return file.text().starts_with("\xFF\xFE") || file.text().starts_with("\xFE\xFF");
}

Bytes as_utf8(const Bytes& file) {
    const std::string_view text = file.text();
    if (text.starts_with("\xEF\xBB\xBF")) return file.slice(3, file.size() - 3);
    if (!is_utf16(file)) return file;

    std::string utf8(text.size() / 2 * 3, '\0');  // Two bytes become at most three.
    char *from = const_cast<char*>(text.data()), *to = utf8.data();
    std::size_t unread = text.size(), room = utf8.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (unread != 0) throw InputError(fmt::format("byte {}: invalid UTF-16", text.size() - unread));
    utf8.resize(utf8.size() - room);
    return Bytes::own(std::move(utf8));
}

}  // namespace rastrum
