// What the fixes for Keras models share. Each `require` throws Unfixable, with the line at fault.
#pragma once

#include <string>

#include "advice/rule.h"

namespace graphloop::advice {

/// What is done with the value that `maker` makes: its calls, its attributes, and the statements
/// that assign it to a name or return it. It may also be passed to the program's own functions.
/// Throws Unfixable if it goes anywhere else, such as into a list.
Nodes uses_of_made(const Draft& draft, const Node& maker);
/// The call of a method that has one of the roles, if that is what the attribute is for; or null.
const Node* method_call(const Facts& facts, const Node& attribute, Roles roles);

/// A keyword argument of this name anywhere, unless it is written out as False or None.
const Node* option_anywhere(const Facts& facts, std::string_view keyword);
/// A place where the program makes a mask or passes one, or null.
const Node* mask_anywhere(const Facts& facts);
/// A call that seeds Python, NumPy, TensorFlow or Keras, or null.
const Node* seed_anywhere(const Facts& facts);
/// For an edit that puts `code` in a graph loop, if a Keras layer runs it. Keras keeps masks and
/// losses beside a layer's tensors, and those cannot enter or leave the loop.
void require_fit_for_keras(const Draft& draft, const Node& code);

/// For an edit that counts on how Keras 3 keeps the state of layers and optimizers.
void require_keras_3(Draft& draft);
/// For one after which layers, models or metrics have other numbers in their names.
void require_names_unshown(const Draft& draft);
/// For one that counts on a model's giving the same again for the same input.
void require_no_state_in_layers(const Draft& draft, const Node& use);
/// For a call of `fit` or the like: no callback may keep the model, or change more than variables.
void require_plain_callbacks(const Draft& draft, const Node& call);

/// For one after which the optimizer is already built at this call of a model's method.
void require_no_optimizer_loaded(const Draft& draft, const Node& call);

/// Whether the value goes only into an optimizer's learning rate, which is kept in a variable.
bool is_only_a_rate(const Facts& facts, const Node& value);
/// Code that gives the optimizer of `model` the state of a `fresh` one, and clears its metrics.
std::string restart_code(const Patch& patch, std::string_view model, std::string_view fresh);
/// Puts a function, or other code, at the top level before the statement that holds `user`.
void insert_helper(Patch& patch, const Node& user, const std::string& code);

}  // namespace graphloop::advice
