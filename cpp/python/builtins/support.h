// What the files of builtins/ and stdlib/ share. A builtin does its work natively when that cannot
// run the program's code, and otherwise hands the call to its twin in lib/_builtins.py.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "python/builtins/bigint.h"
#include "python/python.h"

namespace graphloop::python {

// The embedded module that holds the twins.
inline constexpr std::string_view kTwins = "_builtins";

// Whether comparing, hashing or adding the value is sure to run no Python and to change nothing:
// None, numbers, strings, and shallow tuples of those.
bool is_plain(const Value& value);
bool all_plain(std::span<const Value> values);
// Whether it is a builtin container whose items can be listed at once, and listed again.
bool is_collection(const Value& value);

// Whether it is an int of any size, a bool, or an instance of a subclass of int.
bool is_integer(const Value& value);
// An integer, or anything with `__index__`. May ask.
BigInt to_big_int(Vm& vm, const Value& value);
// Refuses an int of this size, before it is made, if the limit on integers or on memory would.
void require_int_bits(Vm& vm, int64_t bits);
Value make_int(Vm& vm, BigInt value);
// `int(value)` and `float(value)`. May ask.
Value convert_to_int(Vm& vm, const Value& value);
double convert_to_float(Vm& vm, const Value& value);

// The part of a sequence of `length` that optional `start` and `stop` arguments select. `start`
// may be past the end.
std::pair<int64_t, int64_t> search_bounds(Vm& vm, const Value& start, const Value& stop,
                                          int64_t length);
// An optional flag argument.
inline bool is_set(Vm& vm, const Value& flag) { return flag.given() && truth(vm, flag); }
inline Value or_none(const Value& value) { return value.empty() ? Value::none() : value; }

// `str.encode` and `bytes.decode`; the last two arguments are optional.
std::string encode_text(Vm& vm, std::string_view text, const Value& encoding, const Value& errors);
std::string decode_bytes(Vm& vm, std::string_view bytes, const Value& encoding,
                         const Value& errors);

// `pattern.format(...)`, with keywords looked up in the mapping `named`. May ask.
std::string format_fields(Vm& vm, std::string_view pattern, std::span<const Value> positional,
                          const Value& named);

// The methods that str and bytes have in common, written for str.
std::span<const FunctionSpec> text_methods();

// Sorts in place and gives `result`, now or through a tail call.
Value sort_list(Vm& vm, const Value& list, const Value& key, const Value& reverse,
                const Value& result);

// Each adds its part of the builtins to a new Vm.
void install_functions(Vm& vm);
void install_iterators(Vm& vm);
void install_reductions(Vm& vm);
void install_numbers(Vm& vm);
void install_reprs(Vm& vm);
void install_str(Vm& vm);
void install_bytes(Vm& vm);
void install_sequences(Vm& vm);
void install_dict(Vm& vm);
void install_sets(Vm& vm);

}  // namespace graphloop::python
