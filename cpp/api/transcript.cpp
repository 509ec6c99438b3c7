// A message starts at a line that only TensorFlow or Python would print, and goes on until a line
// that reads as a statement. A traceback quotes statements, so it first goes on to its exception.
#include "api/transcript.h"

#include <algorithm>
#include <cctype>

#include "advice/symptoms.h"
#include "api/prose.h"
#include "base/text.h"
#include "python/syntax/line_scanner.h"
#include "python/syntax/operators.h"

namespace graphloop::api {
namespace {

std::string_view without_lead(std::string_view line, std::string_view lead = " \t`") {
  return line.substr(std::min(line.find_first_not_of(lead), line.size()));
}

/// The dotted name that a line starts with.
std::string_view first_name(std::string_view line) {
  const auto end = std::find_if(line.begin(), line.end(), [](char c) {
    return std::isalnum(static_cast<uint8_t>(c)) == 0 && c != '_' && c != '.';
  });
  return {line.begin(), end};
}

bool is_fence_line(std::string_view line) {
  return without_lead(line, " \t").starts_with("```") || without_lead(line).starts_with("~~~");
}

/// `ValueError: ...`, or `MemoryError` alone.
bool names_exception(std::string_view line) {
  const std::string_view name = first_name(line);
  const std::string_view rest = line.substr(name.size());
  return (name.ends_with("Error") || name.ends_with("Exception") || name.ends_with("Warning")) &&
         (rest.starts_with(": ") || rest.starts_with(" (see above") || line == "MemoryError");
}

bool opens_traceback(std::string_view line) {
  const bool is_rule =
      line.starts_with("----------") && line.find_first_not_of("- \r\n") == std::string_view::npos;
  return is_rule || line.starts_with("Traceback (") ||
         (line.starts_with("File \"") && mentions(line, "\", line ")) ||
         (first_name(line).ends_with("Error") && mentions(line, "  Traceback ("));
}

/// `WARNING:tensorflow:`, `W0612 09:30:00`, `2019-06-12 09:30:00` or `[libprotobuf ERROR`.
bool is_log_line(std::string_view line) {
  const auto has_digits = [&](size_t from, std::string_view then) {
    return line.find_first_not_of("0123456789", from) == from + 4 &&
           line.substr(from + 4).starts_with(then) && mentions(line.substr(0, 16), ":");
  };
  for (const std::string_view start :
       {"WARNING:tensorflow", "INFO:tensorflow", "ERROR:tensorflow", "WARNING:absl",
        "[libprotobuf ", "terminate called ", "WARNING: Large", "WARNING: Logging"}) {
    if (line.starts_with(start)) return true;
  }
  return has_digits(0, "-") || (line.find_first_of("IWEF") == 0 && has_digits(1, " "));
}

/// Two words in a row, as no statement has but after a keyword.
bool is_sentence(std::string_view line) {
  const std::string_view first = first_name(line);
  const std::string_view rest = line.substr(first.size());
  if (first.empty() ||
      is_one_of(first,
                {"import", "from",   "def",   "class",  "for",   "while",  "if",     "elif",
                 "with",   "return", "print", "assert", "raise", "del",    "global", "nonlocal",
                 "except", "yield",  "async", "await",  "not",   "lambda", "match",  "case"})) {
    return false;
  }
  if (rest == ":") return !is_one_of(first, {"try", "else", "finally"});
  const std::string_view second = first_name(without_lead(rest, " '"));
  return !second.empty() && !python::continues_expression(second);
}

bool opens_statement(std::string_view line) {
  const std::string_view name = first_name(line);
  const std::string_view rest = line.substr(name.size());
  if (is_surely_prose(line)) return false;
  if (name.empty()) return line.find_first_of("#@%!") == 0 || line.starts_with(">>>");
  if (is_one_of(name, {"import", "def", "class", "print"})) return true;
  if (name == "from") return mentions(rest, " import ");
  if (is_one_of(name, {"for", "while", "if", "with", "try"})) return mentions(rest, ":");
  if (is_sentence(line) || std::isdigit(static_cast<uint8_t>(name[0])) != 0) return false;
  const std::string_view next = without_lead(rest, " ");
  return rest.starts_with('(') ||
         (next.find_first_of("=,[+-*/") == 0 && mentions(next, "=") && !mentions(line, ".py"));
}

size_t indent_of(std::string_view line) { return line.size() - without_lead(line, " \t").size(); }

/// One past the last line of the message that starts at `first`. `last` is where the search for a
/// traceback's exception has got to, so that no line is searched twice.
size_t end_of_message(std::span<const std::string_view> lines, size_t first, size_t& last) {
  size_t end = first + 1;
  if (opens_traceback(without_lead(lines[first]))) {
    last = std::max(last, end);
    while (last < lines.size() && !is_fence_line(lines[last]) &&
           !names_exception(without_lead(lines[last])) && !lines[last].starts_with("import ")) {
      ++last;
    }
    if (last < lines.size() && names_exception(without_lead(lines[last]))) end = last + 1;
  }
  for (size_t next = end; next < lines.size() && !is_fence_line(lines[next]); ++next) {
    const std::string_view line = without_lead(lines[next]);
    const bool is_quoted = without_lead(lines[next - 1]).starts_with("File ") ||
                           (next == end && indent_of(lines[next]) > indent_of(lines[first]));
    if (is_log_line(line) || (opens_statement(line) && !is_quoted)) break;
    if (!line.empty()) end = next + 1;
  }
  return end;
}

}  // namespace

std::vector<PastedMessage> take_messages(std::span<std::string_view> lines, bool keeps_prose) {
  std::vector<PastedMessage> messages;
  std::vector<size_t> sentences;
  python::LineScanner scanner;
  size_t searched = 0;
  for (size_t i = 0; i < lines.size();) {
    std::string_view line = without_lead(lines[i]);
    if (line.starts_with("> ")) line = without_lead(line.substr(1));
    const bool is_prose = scanner.at_statement() && (is_sentence(line) || is_surely_prose(line));
    const bool opens = scanner.at_statement() &&
                       (opens_traceback(line) || names_exception(line) || is_log_line(line) ||
                        (is_prose && advice::shows_a_symptom(line)));
    if (!opens) {
      if (is_prose) sentences.push_back(i);
      if (!is_prose) scanner.scan(lines[i]);
      ++i;
      continue;
    }
    const size_t end = end_of_message(lines, i, searched);
    messages.push_back({static_cast<uint32_t>(i + 1), static_cast<uint32_t>(end), ""});
    for (; i < end; ++i) {
      messages.back().text.append(lines[i]).push_back('\n');
      lines[i].remove_prefix(lines[i].size());
    }
  }
  if (messages.empty() || keeps_prose) return messages;
  for (const size_t i : sentences) lines[i].remove_prefix(lines[i].size());
  return messages;
}

}  // namespace graphloop::api
