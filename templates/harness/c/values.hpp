// Writes the value of a C++ expression as data. It needs no more than C++11.
#ifndef CASEGRADE_VALUES_HPP
#define CASEGRADE_VALUES_HPP

#include <cxxabi.h>

#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <typeinfo>

#include "report.h"

namespace casegrade {

// Of the overloads that fit a type, the one of the highest rank is chosen.
template <int rank> struct Rank : Rank<rank - 1> {};
template <> struct Rank<0> {};
template <bool condition> using If = typename std::enable_if<condition>::type;

struct Nothing {};
template <class T> void put(const T &value);

template <class T> void put_items(const char *open, const T &items, const char *close) {
    const char *separator = "";
    casegrade_put(open);
    for (const auto &item : items) {
        casegrade_put(separator);
        put(item);
        separator = ", ";
    }
    casegrade_put(close);
}

template <std::size_t at, class T> If<at == std::tuple_size<T>::value> put_from(const T &) { return; }
template <std::size_t at, class T> If<(at < std::tuple_size<T>::value)> put_from(const T &tuple) {
    casegrade_put(at ? ", " : "");
    put(std::get<at>(tuple));
    put_from<at + 1>(tuple);
}

inline void put_as(Nothing, Rank<9>) { casegrade_put("void"); }
template <class T> If<std::is_same<T, bool>::value> put_as(const T &value, Rank<9>) {
    casegrade_put(value ? "true" : "false");
}
template <class T> If<std::is_same<T, char>::value> put_as(const T &value, Rank<9>) {
    casegrade_put_quoted(&value, 1, '\'');
}
template <class T> If<std::is_floating_point<T>::value> put_as(const T &value, Rank<8>) {
    casegrade_put_decimal(static_cast<double>(value), std::is_same<T, float>::value);
}
template <class T> If<std::is_integral<T>::value || std::is_enum<T>::value> put_as(const T &value, Rank<8>) {
    if (std::is_unsigned<T>::value) casegrade_put_unsigned(static_cast<unsigned long long>(value));
    else casegrade_put_signed(static_cast<long long>(value));
}
template <class T>
If<!std::is_class<T>::value && std::is_convertible<const T &, const char *>::value> put_as(const T &value, Rank<7>) {
    const char *text = value;
    casegrade_keep(text);
    if (text) casegrade_put_quoted(text, std::char_traits<char>::length(text), '"');
    else casegrade_put("nullptr");
}
template <class T> If<std::is_same<typename T::traits_type::char_type, char>::value> put_as(const T &text, Rank<7>) {
    casegrade_put_quoted(text.data(), text.size(), '"');
}
template <class T> If<std::is_pointer<T>::value> put_as(const T &pointer, Rank<6>) {
    casegrade_keep(reinterpret_cast<const void *>(pointer));
    casegrade_put(pointer ? "<a pointer>" : "nullptr");
}
template <class T> auto put_as(const T &pointer, Rank<6>) -> decltype(void(pointer.get() == nullptr), void(*pointer)) {
    casegrade_put(pointer.get() ? "<a pointer>" : "nullptr");
}
template <class T> auto put_as(const T &optional, Rank<6>) -> decltype(void(optional.has_value()), void(*optional)) {
    if (optional.has_value()) put(*optional);
    else casegrade_put("nullopt");
}
template <class T, class = typename T::mapped_type> void put_as(const T &map, Rank<5>) {
    const char *separator = "";
    casegrade_put("{");
    for (const auto &entry : map) {
        casegrade_put(separator);
        put(entry.first);
        casegrade_put(": ");
        put(entry.second);
        separator = ", ";
    }
    casegrade_put("}");
}
template <class T, class = typename T::key_type> void put_as(const T &set, Rank<4>) { put_items("{", set, "}"); }
template <class T> auto put_as(const T &list, Rank<3>) -> decltype(void(std::begin(list) != std::end(list))) {
    put_items("[", list, "]");
}
template <class T, std::size_t = std::tuple_size<T>::value> void put_as(const T &tuple, Rank<2>) {
    casegrade_put("(");
    put_from<0>(tuple);
    casegrade_put(")");
}
template <class T> auto put_as(const T &value, Rank<1>) -> decltype(void(std::declval<std::ostream &>() << value)) {
    std::ostringstream stream;
    stream << value;
    put(stream.str());
}
template <class T> void put_as(const T &, Rank<0>) { casegrade_put("<an object>"); }

template <class T> void put(const T &value) { put_as(value, Rank<9>()); }

// Where the left side is `void`, the built-in comma is used, which gives `Nothing`.
template <class T> const T &operator,(const T &value, Nothing) { return value; }

template <class Base> bool put_if(const std::exception &error, const char *name) {
    const bool is_one = dynamic_cast<const Base *>(&error) != nullptr;
    if (is_one && typeid(error) != typeid(Base)) casegrade_put(name);
    return is_one;
}

// Its type, then the standard one that it derives from.
inline void put_exception(const std::exception &error) {
    casegrade_put_type(typeid(error).name());
    (void)(put_if<std::invalid_argument>(error, "/std::invalid_argument") ||
           put_if<std::out_of_range>(error, "/std::out_of_range") ||
           put_if<std::domain_error>(error, "/std::domain_error") ||
           put_if<std::length_error>(error, "/std::length_error") ||
           put_if<std::overflow_error>(error, "/std::overflow_error") ||
           put_if<std::underflow_error>(error, "/std::underflow_error") ||
           put_if<std::range_error>(error, "/std::range_error") ||
           put_if<std::logic_error>(error, "/std::logic_error") ||
           put_if<std::runtime_error>(error, "/std::runtime_error"));
    casegrade_put(": ");
    casegrade_put(error.what());
}

}  // namespace casegrade

#define CASEGRADE_GIVE(expression) casegrade::put((expression, casegrade::Nothing()))

inline int casegrade_make(void (*call)()) {
    std::cout.flush();
    casegrade_start();
    try {
        call();
        casegrade_report("returned");
    } catch (const std::exception &error) {
        casegrade::put_exception(error);
        casegrade_report("raised");
    } catch (...) {
        casegrade_put_type(abi::__cxa_current_exception_type()->name());
        casegrade_put(": ");
        casegrade_report("raised");
    }
    return casegrade_finish();
}

#endif
