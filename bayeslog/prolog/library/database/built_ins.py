"""Which predicates SWI-Prolog 9.0.4 counts as built in, as opposed to those of its libraries.

Meta-interpreters ask, to decide whether to call a goal or to look at its clauses.
"""

from functools import cache
from typing import Final

from bayeslog.prolog.database.declarations import Indicator

# Those that it writes in C, whose clauses cannot be asked for.
_FOREIGN: Final = r"""
    !/0 </2 =/2 =../2 =:=/2 =</2 ==/2 =@=/2 =\=/2 >/2 >=/2 ?=/2 @</2 @=</2 @>/2 @>=/2 \=/2 \==/2
    \=@=/2 abolish/1,2 abort/0 access_file/2 acyclic_term/1 append/1 arg/3 assert/1,2 asserta/1,2
    assertz/1,2 at_end_of_stream/0,1 atom/1 atom_chars/2 atom_codes/2 atom_concat/3 atom_length/2
    atom_number/2 atom_string/2 atom_to_term/3 atomic/1 atomic_concat/3 atomic_list_concat/2,3
    atomics_to_string/2,3 b_getval/2 b_setval/2 between/3 callable/1 char_code/2 char_conversion/2
    char_type/2 character_count/2 clause/2,3 close/1,2 code_type/2 compare/3 compile_predicates/1
    compound/1 compound_name_arguments/3 compound_name_arity/3 context_module/1
    copy_stream_data/2,3 copy_term/2 copy_term_nat/2 create_prolog_flag/3
    current_arithmetic_function/1 current_char_conversion/2 current_input/1 current_op/3
    current_output/1 current_predicate/1 current_prolog_flag/2 cyclic_term/1 date_time_stamp/2
    delete_directory/1 delete_file/1 directory_files/2 divmod/4 downcase_atom/2 duplicate_term/2
    erase/1 exists_directory/1 exists_file/1 expand_file_name/2 export/1 fail/0 file_base_name/2
    file_directory_name/2 file_name_extension/3 float/1 float_class/2 flush_output/0,1 format/2,3
    format_time/3,4 functor/3,4 garbage_collect_atoms/0 garbage_collect_clauses/0 get/1,2 get0/1,2
    get_byte/1,2 get_char/1,2 get_code/1,2 get_flag/2 get_single_char/1 get_time/1 getenv/2
    ground/1 halt/1 import/1 instance/2 integer/1 is/2 is_absolute_file_name/1 is_list/1
    is_most_general_term/1 is_stream/1 keysort/2 line_count/2 line_position/2 make_directory/1
    meta_predicate/1 msort/2 mutex_create/1 mutex_destroy/1 mutex_lock/1 mutex_unlock/1 name/2
    nb_current/2 nb_delete/1 nb_getval/2 nb_setarg/3 nl/0,1 nonground/2 nonvar/1 normalize_space/2
    notrace/0 nth_clause/3 nth_integer_root_and_remainder/4 number/1 number_chars/2 number_codes/2
    number_string/2 numbervars/4 op/3 open/3,4 open_null_stream/1 open_string/2 peek_byte/1,2
    peek_char/1,2 peek_code/1,2 peek_string/3 plus/3 print/1,2 prompt/2 put/1,2 put_byte/1,2
    put_char/1,2 put_code/1,2 rational/1,3 read/1,2 read_clause/3 read_string/3,5 read_term/2,3
    read_term_from_atom/3 recorda/2,3 recorded/2,3 recordz/2,3 redefine_system_predicate/1
    rename_file/2 repeat/0 retract/1 retractall/1 same_file/2 same_term/2 see/1 seeing/1 seek/4
    seen/0 set_flag/2 set_input/1 set_output/1 set_prolog_flag/2 set_random/1 set_stream/2
    set_stream_position/2 setarg/3 size_file/2 skip/1,2 sleep/1 sort/2,4 source_location/2
    split_string/4 stamp_date_time/3 statistics/2 string/1 string_chars/2 string_code/3
    string_codes/2 string_concat/3 string_length/2 string_lower/2 string_upper/2 strip_module/3
    sub_atom/5 sub_atom_icasechk/3 sub_string/5 subsumes_term/2 succ/2 tab/1,2 tell/1 telling/1
    term_hash/2 term_singletons/2 term_string/2 term_to_atom/2 term_variables/2,3 text_to_string/2
    thread_self/1 throw/1 time_file/2 tmp_file/2 told/0 trace/0 trim_stacks/0 true/0 ttyflush/0
    unifiable/3 unify_with_occurs_check/2 upcase_atom/2 var/1 var_number/2 wildcard_match/2,3
    with_mutex/2 with_output_to/2 write/1,2 write_canonical/1,2 write_length/3 write_term/2,3
    writeln/1,2 writeq/1,2
"""
_INTERPRETED: Final = r"""
    *->/2 ,/2 ->/2 ;/2 [|]/2 \+/1 abolish_all_tables/0 abolish_private_tables/0
    abolish_table_subgoals/1 absolute_file_name/2,3 apply/2 atom_prefix/2 autoload/1,2 bagof/3
    call/1,2,3,4,5,6,7,8 call_cleanup/2 call_with_depth_limit/3 catch/3 catch_with_backtrace/3
    clause_property/2 compile_aux_clauses/1 consult/1 copy_term/3 current_module/1
    current_predicate/2 current_table/2 dcg_translate_rule/2 det/1 discontiguous/1 dynamic/1,2
    ensure_loaded/1 exists_source/1 expand_goal/2 expand_term/2 false/0 findall/3,4 findnsols/4,5
    flag/3 forall/2 format/1 freeze/2 frozen/2 garbage_collect/0 halt/0 ignore/1
    initialization/1,2 leash/1 length/2 license/1 load_files/1,2 memberchk/2 module/1
    module_property/2 module_transparent/1 multifile/1 nb_setval/2 noprofile/1 not/1 numbervars/3
    once/1 phrase/2,3 predicate_property/2 print_message/2 prolog_load_context/2 public/1
    reexport/1,2 require/1 set_prolog_gc_thread/1 set_prolog_stack/2 setof/3 setup_call_cleanup/3
    source_file/1,2 stream_position_data/3 stream_property/2 style_check/1 table/1 term_string/3
    thread_initialization/1 thread_local/1 tmp_file_stream/3 tnot/1 unload_file/1 untable/1
    use_module/1,2 volatile/1 working_directory/2
"""


def is_foreign(key: Indicator) -> bool:
    return key in _keys_in(_FOREIGN)


@cache
def is_built_in(key: Indicator) -> bool:
    return is_foreign(key) or key in _keys_in(_INTERPRETED)


@cache
def _keys_in(text: str) -> frozenset[Indicator]:
    entries = (each.rpartition("/") for each in text.split())
    return frozenset(
        (name, int(each)) for name, _, arities in entries for each in arities.split(",")
    )
