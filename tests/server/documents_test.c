// Documents in the store.
#include <stdio.h>
#include <stdlib.h>

#include "base/fail.h"
#include "server/store.h"
#include "store/documents.h"
#include "support/check.h"

typedef struct fixture {
    char folder[32];
    tb_arena *arena;
    tb_database *database;
    tb_error error;
} fixture;

static int open_store(void **state)
{
    static fixture store;
    store = (fixture){"/tmp/tenbin-documents-XXXXXX", .arena = tb_arena_new()};
    store.database = open_empty_store(store.folder, store.arena, &store.error);
    *state = &store;
    return !store.database;
}

static int close_store(void **state)
{
    fixture *store = *state;
    int status = remove_store(store->database, store->folder, store->arena);
    tb_arena_free(store->arena);
    return status;
}

static bool add(fixture *store, tb_document_kind kind, const char *name, int64_t version, const char *content)
{
    tb_transaction *transaction = tb_begin(store->database, TB_WRITING, store->arena, &(tb_error){0});
    tb_add_document(transaction, &(tb_document){kind, name, version, 1800000000000, "it's", "{}", content, "{}"});
    return tb_commit(transaction);
}

static void a_version_is_written_once_and_kinds_are_apart(void **state)
{
    fixture *store = *state;
    assert_true(add(store, TB_VALUES, "a", 1, "one") && add(store, TB_VALUES, "a", 2, "two"));
    assert_true(add(store, TB_SCENARIOS, "a", 1, "scenario"));
    assert_false(add(store, TB_VALUES, "a", 1, "again"));
    tb_transaction *transaction = tb_begin(store->database, TB_READING, store->arena, &store->error);
    const tb_document *first = tb_find_document(transaction, TB_VALUES, "a", 1, store->arena);
    assert_string_equal(first->content, "one");
    assert_string_equal(first->note, "it's");
    assert_int_equal(first->created_at, 1800000000000);
    assert_string_equal(tb_find_document(transaction, TB_VALUES, "a", TB_NEWEST, store->arena)->content, "two");
    assert_string_equal(tb_find_document(transaction, TB_SCENARIOS, "a", TB_NEWEST, store->arena)->content, "scenario");
    assert_null(tb_find_document(transaction, TB_SCENARIOS, "a", 2, store->arena));
    assert_true(tb_commit(transaction));
}

static void names_are_listed_by_their_bytes_and_versions_from_the_latest(void **state)
{
    fixture *store = *state;
    for (int version = 1; version <= 4; version++)
        assert_true(add(store, TB_VALUES, "a", version, "{}"));
    assert_true(add(store, TB_VALUES, "B", 1, "{}"));
    tb_transaction *transaction = tb_begin(store->database, TB_READING, store->arena, &store->error);
    tb_documents names = tb_list_documents(transaction, TB_VALUES, store->arena);
    assert_true(names.count == 2 && tb_count_documents(transaction, TB_VALUES) == 2);
    assert_string_equal(names.items[0].name, "B");
    assert_int_equal(names.items[1].version, 4);
    tb_documents page = tb_list_versions(transaction, &(tb_document){TB_VALUES, "a", .version = 3}, 2, store->arena);
    assert_true(page.count == 2 && page.items[0].version == 3 && page.items[1].version == 2);
    assert_true(tb_commit(transaction));
}

static void evidence_is_undone_with_a_refused_change(void **state)
{
    fixture *store = *state;
    tb_error refusal = {0};
    tb_transaction *transaction = tb_begin(store->database, TB_WRITING, store->arena, &refusal);
    tb_add_evidence(transaction, "a@1", "{}");
    assert_string_equal(tb_find_evidence(transaction, "a@1"), "{}");
    tb_fail(&refusal, "too_large", "", "refused");
    assert_false(tb_commit(transaction));
    transaction = tb_begin(store->database, TB_READING, store->arena, &store->error);
    assert_null(tb_find_evidence(transaction, "a@1"));
    assert_true(tb_commit(transaction));
}

#define STORE_TEST(name) cmocka_unit_test_setup_teardown(name, open_store, close_store)

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(a_version_is_written_once_and_kinds_are_apart),
        STORE_TEST(names_are_listed_by_their_bytes_and_versions_from_the_latest),
        STORE_TEST(evidence_is_undone_with_a_refused_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
