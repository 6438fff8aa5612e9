#include "documents/scenario.h"

#include "base/message.h"
#include "documents/document.h"
#include "model/model.h"
#include "json/json.h"

const char *tb_scenario_to_store(tb_field scenario, tb_value *warnings)
{
    if (!tb_field_is(scenario, TB_OBJECT)) {
        tb_field_fail(scenario, TB_PHRASE("an object with a 'player' and an 'enemy'"));
        return NULL;
    }
    tb_model *model = tb_model_compile(scenario.value, (tb_model_options){0}, scenario.error);
    if (!model)
        return NULL;
    for (int i = 0; i < model->warnings->count; i++)
        tb_append(scenario.arena, warnings, tb_copy_deep(scenario.arena, model->warnings->items[i]));
    tb_model_free(model);
    return tb_json_to_store(scenario, TB_PHRASE("the scenario"), TB_JSON_MOST_BYTES);
}
