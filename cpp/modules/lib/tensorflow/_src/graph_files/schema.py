"""The messages within and around a GraphDef. A field that is not listed is kept as its bytes."""

from __future__ import annotations

from tensorflow._src import graph_def  # noqa: F401  (It has the other two.)
from tensorflow._src.messages import Message

# TensorFlow's names for the dtypes, in the order of their numbers.
DTYPES = """INVALID FLOAT DOUBLE INT32 UINT8 INT16 INT8 STRING COMPLEX64 INT64 BOOL QINT8 QUINT8
    QINT32 BFLOAT16 QINT16 QUINT16 UINT16 COMPLEX128 HALF RESOURCE VARIANT UINT32 UINT64""".split()
FIRST_REF = 100


class Dim(Message):
    _layout = "1 size int, 2 name string"


class TensorShapeProto(Message):
    _layout = "2 dim *Dim, 3 unknown_rank bool"


class TensorProto(Message):
    _layout = """1 dtype dtype, 2 tensor_shape TensorShapeProto, 3 version_number int,
        4 tensor_content bytes, 5 float_val *float, 6 double_val *double, 7 int_val *int,
        8 string_val *bytes, 9 scomplex_val *float, 10 int64_val *int, 11 bool_val *bool,
        12 dcomplex_val *double, 13 half_val *int, 16 uint32_val *uint, 17 uint64_val *uint"""


class NameAttrList(Message):
    _layout = "1 name string, 2 attr :AttrValue"


class ListValue(Message):
    _layout = """2 s *bytes, 3 i *int, 4 f *float, 5 b *bool, 6 type *dtype,
        7 shape *TensorShapeProto, 8 tensor *TensorProto, 9 func *NameAttrList"""


class AttrValue(Message):
    _layout = """1 list ListValue, 2 s bytes, 3 i int, 4 f float, 5 b bool, 6 type dtype,
        7 shape TensorShapeProto, 8 tensor TensorProto, 9 placeholder string,
        10 func NameAttrList"""
    _is_choice = True
    ListValue = ListValue


class ArgDef(Message):
    _layout = "1 name string, 3 type dtype"


class OpDef(Message):
    _layout = """1 name string, 2 input_arg *ArgDef, 3 output_arg *ArgDef, 17 is_stateful bool,
        20 control_output *string"""


class FunctionDef(Message):
    _layout = """1 signature OpDef, 3 node_def *NodeDef, 4 ret :string, 5 attr :AttrValue,
        6 control_ret :string"""


class FunctionDefLibrary(Message):
    _layout = "1 function *FunctionDef"


class VersionDef(Message):
    _layout = "1 producer int, 2 min_consumer int, 3 bad_consumers *int"


class SaverDef(Message):
    _layout = """1 filename_tensor_name string, 2 save_tensor_name string, 3 restore_op_name string,
        4 max_to_keep int, 5 sharded bool, 6 keep_checkpoint_every_n_hours float,
        7 version version"""


class VariableDef(Message):
    _layout = """1 variable_name string, 2 initializer_name string, 3 snapshot_name string,
        5 is_resource bool, 6 initial_value_name string, 7 trainable bool"""


class NodeList(Message):
    _layout = "1 value *string"


class BytesList(Message):
    _layout = "1 value *bytes"


class Int64List(Message):
    _layout = "1 value *int"


class FloatList(Message):
    _layout = "1 value *float"


class CollectionDef(Message):
    _layout = """1 node_list NodeList, 2 bytes_list BytesList, 3 int64_list Int64List,
        4 float_list FloatList"""
    _is_choice = True


class MetaInfoDef(Message):
    _layout = "1 meta_graph_version string, 4 tags *string, 5 tensorflow_version string"


class MetaGraphDef(Message):
    _layout = """1 meta_info_def MetaInfoDef, 2 graph_def GraphDef, 3 saver_def SaverDef,
        4 collection_def :CollectionDef"""
