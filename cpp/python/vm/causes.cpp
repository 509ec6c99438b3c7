#include "python/vm/causes.h"

#include <algorithm>

#include "python/python.h"
#include "python/syntax/symbols.h"

namespace graphloop::python {
namespace {

// Whether this takes an item from `sys.argv`, or unpacks it.
bool takes_an_argument(const Place& place) {
  const Node* node = place.node;
  while (!node->is(NodeKind::kSubscript) && !node->is_statement() && node->parent != nullptr &&
         is_target(*node)) {
    node = node->parent;
  }
  if (node->is(NodeKind::kAssign)) node = &node->last();
  while (node->is(NodeKind::kSubscript)) node = &(*node)[0];
  return Symbols::in(*place.file).of(*node) == "sys.argv";
}

}  // namespace

bool is_lacking_standard_module(std::string_view name) {
  constexpr std::string_view kNames =
      " ConfigParser Queue StringIO array ast asyncio atexit base64 bdb binascii bz2 cProfile "
      "cStringIO calendar cgi cmd code codecs codeop colorsys commands compileall concurrent "
      "configparser contextvars copy_reg copyreg ctypes curses dbm decimal difflib dis "
      "distutils doctest email encodings errno faulthandler fcntl filecmp fileinput fnmatch "
      "fractions ftplib getopt getpass gettext graphlib grp gzip hashlib hmac html http httplib "
      "imaplib imghdr imp importlib ipaddress keyword linecache locale lzma mailbox marshal "
      "mimetypes mmap modulefinder msvcrt multiprocessing netrc ntpath opcode optparse pdb "
      "pickletools pipes pkgutil platform plistlib poplib posix posixpath profile pstats pty "
      "pwd py_compile pydoc queue quopri readline reprlib resource rlcompleter runpy sched "
      "secrets select selectors shelve shlex signal site smtplib socket socketserver sqlite3 "
      "ssl stat stringprep subprocess symtable sysconfig syslog tarfile termios textwrap thread "
      "threading tkinter token tokenize tomllib trace tracemalloc tty turtle unicodedata "
      "unittest urllib urllib2 urlparse uuid venv wave webbrowser winreg winsound wsgiref xml "
      "xmlrpc zipapp zipfile zipimport zlib zoneinfo ";
  return kNames.find(cat(" ", name, " ")) != std::string_view::npos;
}

bool is_library_module(const Value& value) {
  const Module* module = value.as<Module>();
  if (module == nullptr) return false;
  const Value* file = module->attributes()->find_name("__file__");
  return file == nullptr || !file->is<Str>() || !file->get<Str>().text().starts_with(Files::kTop);
}

Cause cause_of(Vm& vm, const Value& exception) {
  Exception& error = exception.get<Exception>();
  if (error.stated_cause) return *error.stated_cause;
  const auto is = [&](std::string_view type) { return is_exception(vm, exception, type); };
  if (is("ImportError") || is("OSError") || is("EOFError") || is("NotFoundError") ||
      (is("NameError") && !is("UnboundLocalError"))) {
    return Cause::kMissingInput;
  }
  if (error.traceback.empty()) return Cause::kProgram;
  const Place& place = error.traceback.front();
  if (place.node->is(NodeKind::kRaise)) return Cause::kProgram;
  if (is("NotImplementedError") || is("UnimplementedError"))
    return error.args->items.empty() ? Cause::kProgram : Cause::kUnsupported;
  if ((is("IndexError") || is("ValueError")) && takes_an_argument(place))
    return Cause::kMissingInput;
  const Value* subject = error.ensure_attributes().find_name("obj");
  const bool lacks_member =
      is("AttributeError") && subject != nullptr && is_library_module(*subject);
  return lacks_member ? Cause::kUnsupported : Cause::kProgram;
}

}  // namespace graphloop::python
