from django.urls import path

from ..views import accounts, exports, gallery, guests, home, imports, jobs, search

urlpatterns = [
    # Site
    path("", home.home, name="home"),
    path("start/", home.landing, name="landing"),
    path("search/", search.search, name="search"),
    path("campaigns/<slug:uid>/search/", search.campaign_search, name="campaign_search"),
    path("components/", gallery.gallery, name="gallery"),
    # Importing and exporting
    path("import/", imports.start, name="import"),
    path("import/<slug:uid>/", imports.upload, name="upload"),
    path("import/<slug:uid>/undo/", imports.undo, name="upload_undo"),
    path("jobs/<slug:uid>/", jobs.job, name="job"),
    path("jobs/<slug:uid>/cancel/", jobs.cancel, name="job_cancel"),
    path("jobs/<slug:uid>/file", jobs.file, name="job_file"),
    path("campaigns/<slug:uid>/import/", imports.start_onto, name="campaign_import"),
    path("campaigns/<slug:uid>/export/", exports.campaign_page, name="campaign_exports"),
    path("campaigns/<slug:uid>/export/campaign", exports.campaign, name="campaign_export"),
    path(
        "campaigns/<slug:uid>/export/<slug:table>.<slug:format>",
        exports.spreadsheet,
        name="campaign_spreadsheet",
    ),
    path("characters/<slug:uid>/export", exports.character, name="character_export"),
    path("data/", accounts.data, name="data"),
    path("data/everything.zip", exports.everything, name="export_everything"),
    path("data/tokens/", accounts.tokens, name="api_tokens"),
    path("accounts/guest/", guests.claim, name="account_claim"),
    path("accounts/delete/", accounts.delete, name="account_delete"),
]
