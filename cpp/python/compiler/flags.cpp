// Four passes, in AutoGraph's order: breaks, continues, the code after a returning branch, returns.
#include "python/compiler/flags.h"

#include <algorithm>
#include <functional>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "python/syntax/names.h"

namespace graphloop::python {
namespace {

class JumpLowering {
 public:
  JumpLowering(const Node& scope, int nesting, FlaggedTree& tree)
      : scope_(scope), tree_(tree), blocks_left_(nesting / 2) {}

  void run() {
    const Node* body = &scope_.body();
    NameUse use = names_in(*body);
    taken_ = std::move(use.read);
    taken_.merge(use.assigned);

    body = lower_loops(*body);
    if (returns_early(*body)) body = lower_returns(*body);
    Node& root = copy(scope_);
    root.children[root.body_index()] = body;
    tree_.root = &root;
  }

 private:
  using enum NodeKind;
  using Statements = std::vector<const Node*>;
  using BlockRewrite = std::function<const Node*(const Node& block)>;

  static bool is_loop(const Node& node) { return node.is(kFor) || node.is(kWhile); }

  // Whether a jump of this kind can leave `node`.
  static bool jumps(const Node& node, NodeKind kind) {
    if (node.is(kind)) return true;
    if (node.is_expression() || node.is(kFunction) || node.is(kClass)) return false;
    const Node* own_body = kind != kReturn && is_loop(node) ? &node.body() : nullptr;
    return std::any_of(node.children.begin(), node.children.end(), [&](const Node* child) {
      return child != nullptr && child != own_body && jumps(*child, kind);
    });
  }

  static bool returns_early(const Node& body) {
    return std::any_of(body.children.begin(), body.children.end(), [](const Node* statement) {
      return !statement->is(kReturn) && jumps(*statement, kReturn);
    });
  }

  [[noreturn]] static void refuse_depth() {
    throw Error("RecursionError", "the function has too many nested branches to be traced",
                Cause::kLimit, Setting::kNesting);
  }

  // A pass does not look into what has no jump for it, so the guards of several passes add up.
  static void check_depth(const Node& node, int blocks_left) {
    if (blocks_left < 0) refuse_depth();
    for (const Node* child : node.children) {
      if (child == nullptr || child->is_expression()) continue;
      check_depth(*child, blocks_left - (child->is(kBlock) ? 1 : 0));
    }
  }

  Node& copy(const Node& node) { return tree_.nodes.emplace_back(node); }
  Node& make(NodeKind kind, const Node& origin, Statements children = {}) {
    Node& node = tree_.nodes.emplace_back();
    node.kind = kind;
    node.id = origin.id;
    node.begin = origin.begin;
    node.end = origin.end;
    node.children = std::move(children);
    return node;
  }
  std::string new_flag(std::string_view stem) {
    std::string flag(stem);
    for (int n = 1; !taken_.insert(flag).second; ++n) flag = cat(stem, "_", n);
    return tree_.flags.emplace_back(flag);
  }
  const Node* name(const std::string& flag, const Node& origin) {
    Node& node = make(kName, origin);
    node.text = flag;
    return &node;
  }
  const Node* assign(const std::string& flag, bool value, const Node& origin) {
    return &make(kAssign, origin, {name(flag, origin), &make(value ? kTrue : kFalse, origin)});
  }
  const Node* mention(const std::string& flag, const Node& origin) {
    return &make(kExpression, origin, {name(flag, origin)});
  }
  const Node* unless(const std::string& flag, const Node& block, const Node& origin) {
    Node& guard = make(kIf, origin, {&make(kNot, origin, {name(flag, origin)}), &block, nullptr});
    guard.op = kGuard;
    guard.begin = block.begin;
    guard.end = block.end;
    return &guard;
  }
  const Node* guarded_block(const std::string& flag, const Node* block, const Node& origin) {
    return block == nullptr ? nullptr : &make(kBlock, *block, {unless(flag, *block, origin)});
  }
  Node& block_from(const Node& block, size_t first) {
    Node& rest = make(kBlock, block, {block.children.begin() + first, block.children.end()});
    rest.begin = block[first].begin;
    return rest;
  }

  // A copy of a statement with each of its blocks rewritten.
  Node& with_blocks(const Node& statement, const BlockRewrite& rewrite) {
    if (--blocks_left_ < 0) refuse_depth();
    Node& result = copy(statement);
    for (const Node*& child : result.children) {
      if (child == nullptr) continue;
      if (child->is(kBlock)) child = rewrite(*child);
      if (child->is(kExcept) || child->is(kCase)) child = &with_blocks(*child, rewrite);
    }
    ++blocks_left_;
    return result;
  }

  void stop_loop_on(const std::string& flag, Node& loop) {
    const size_t test = loop.is(kFor) ? 4 : 0;
    if (loop.is(kFor)) loop.children.resize(5);
    const Node* clear = &make(kNot, loop, {name(flag, loop)});
    const Node* old = loop.children[test];
    loop.children[test] = old == nullptr ? clear : &make(kAnd, loop, {clear, old});
    const Node*& orelse = loop.children[loop.body_index() + 1];
    orelse = guarded_block(flag, orelse, loop);
  }

  // Replaces each jump of a kind that leaves `block`. With a flag, also guards what it would skip.
  const Node* replace(const Node& block, NodeKind kind, const std::string& flag,
                      const std::function<Statements(const Node& jump)>& replacement) {
    const BlockRewrite recurse = [&](const Node& inner) {
      return replace(inner, kind, flag, replacement);
    };
    Node& result = make(kBlock, block);
    for (size_t i = 0; i < block.size(); ++i) {
      const Node& statement = block[i];
      if (!jumps(statement, kind)) {
        result.children.push_back(&statement);
        continue;
      }
      if (statement.is(kind)) {
        for (const Node* part : replacement(statement)) result.children.push_back(part);
      } else {
        Node& rewritten = with_blocks(statement, recurse);
        if (!flag.empty()) guard_clauses(statement, rewritten, kind, flag);
        result.children.push_back(&rewritten);
      }
      if (!flag.empty() && i + 1 < block.size()) {
        const Node* guard = unless(flag, block_from(block, i + 1), block[i + 1]);
        result.children.push_back(&with_blocks(*guard, recurse));
        break;
      }
    }
    return &result;
  }

  void guard_clauses(const Node& original, Node& statement, NodeKind kind,
                     const std::string& flag) {
    if (statement.is(kTry) && jumps(original[0], kind)) {
      statement.children[1] = guarded_block(flag, statement.children[1], statement);
    } else if (is_loop(statement) && jumps(original.body(), kind)) {
      stop_loop_on(flag, statement);
    }
  }

  // Lowers `break` and `continue` in each loop, innermost first.
  const Node* lower_loops(const Node& block) {
    Node& result = make(kBlock, block);
    for (const Node* original : block.children) {
      if (original->is(kFunction) || original->is(kClass) || original->kind < kIf) {
        result.children.push_back(original);
        continue;
      }
      Node& statement =
          with_blocks(*original, [&](const Node& inner) { return lower_loops(inner); });
      if (is_loop(statement)) lower_loop(statement, result.children);
      result.children.push_back(&statement);
    }
    return &result;
  }

  void lower_loop(Node& loop, Statements& before) {
    const Node*& body = loop.children[loop.body_index()];
    const auto prepend = [&](const Node* statement) {
      Node& longer = copy(*body);
      longer.children.insert(longer.children.begin(), statement);
      body = &longer;
    };
    std::string break_flag;
    if (jumps(*body, kBreak)) {
      break_flag = new_flag("break_");
      body = replace(*body, kBreak, "", [&](const Node& jump) {
        return Statements{assign(break_flag, true, jump), &make(kContinue, jump)};
      });
      prepend(mention(break_flag, loop));
      before.push_back(assign(break_flag, false, loop));
    }
    if (jumps(*body, kContinue)) {
      const std::string flag = new_flag("continue_");
      body = replace(*body, kContinue, flag,
                     [&](const Node& jump) { return Statements{assign(flag, true, jump)}; });
      prepend(assign(flag, false, loop));
    }
    check_depth(*body, blocks_left_);
    if (!break_flag.empty()) stop_loop_on(break_flag, loop);
  }

  static bool always_returns(const Node* node) {
    if (node == nullptr) return false;
    if (node->is(kIf))
      return always_returns(node->children[1]) && always_returns(node->children[2]);
    if (node->is(kWith)) return always_returns(&node->last());
    return node->is(kReturn) ||
           (node->is(kBlock) &&
            std::any_of(node->children.begin(), node->children.end(), always_returns));
  }

  // When one branch of an `if` always returns, what follows the `if` moves into the other.
  const Node* move_into_branches(const Node& block) {
    const BlockRewrite recurse = [&](const Node& inner) { return move_into_branches(inner); };
    Node& result = make(kBlock, block);
    for (size_t i = 0; i < block.size(); ++i) {
      if (!jumps(block[i], kReturn)) {
        result.children.push_back(&block[i]);
        continue;
      }
      Node& statement = with_blocks(block[i], recurse);
      result.children.push_back(&statement);
      if (!statement.is(kIf) || i + 1 == block.size()) continue;
      const bool body_returns = always_returns(statement.children[1]);
      if (!body_returns && !always_returns(statement.children[2])) continue;
      const Node& rest = with_blocks(make(kIf, block, {&block_from(block, i + 1)}), recurse)[0];
      const Node*& other = statement.children[body_returns ? 2 : 1];
      Node& joined = make(kBlock, other != nullptr ? *other : rest);
      if (other != nullptr) joined.children = other->children;
      joined.children.insert(joined.children.end(), rest.children.begin(), rest.children.end());
      statement.end = joined.end = block.end;
      other = &joined;
      break;
    }
    return &result;
  }

  const Node* lower_returns(const Node& block) {
    const std::string flag = new_flag("do_return");
    tree_.result = new_flag("retval_");
    const Node* lowered = replace(*move_into_branches(block), kReturn, flag, [&](const Node& jump) {
      const Node* value = jump.children[0] != nullptr ? jump.children[0] : &make(kNone, jump);
      return Statements{&make(kAssign, jump, {name(tree_.result, jump), value}),
                        assign(flag, true, jump)};
    });
    check_depth(*lowered, blocks_left_);
    Node& body = copy(*lowered);
    body.children.insert(body.children.begin(), assign(flag, false, scope_));
    body.children.push_back(mention(flag, scope_));
    body.children.push_back(&make(kReturn, scope_, {name(tree_.result, scope_)}));
    return &body;
  }

  const Node& scope_;
  FlaggedTree& tree_;
  NameSet taken_;
  int blocks_left_;  // A statement and its block are two levels of the tree.
};

}  // namespace

void lower_jumps_to_flags(const Node& scope, int nesting, FlaggedTree& into) {
  JumpLowering(scope, nesting, into).run();
}

}  // namespace graphloop::python
