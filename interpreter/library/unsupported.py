"""Microsoft's documented methods that ToolBox does not run, by the reason. The checker refuses them by name."""


def _of(owner: str, names: str) -> list[str]:
    return [f"{owner}.{name}" if owner else name for name in names.split()]


_TYPE_HELPER = 'Codeunit "Type Helper"'

MISSING = {
    "it needs a Business Central server to render layouts; Run shows the dataset": [
        *_of("Report", "Execute Print SaveAs SaveAsExcel SaveAsHtml SaveAsPdf SaveAsWord SaveAsXml TargetFormat"),
        *_of("Report", "DefaultLayout ExcelLayout RdlcLayout WordLayout WordXmlPart ValidateAndPrepareLayout"),
        *_of("Report", "NewPage NewPagePerRecord PageNo PaperSource ShowOutput CreateTotals TotalsCausedBy"),
        *_of("Report", "GetSubstituteReportId"),
    ],
    "it needs the file system, which AL cannot reach": [
        *_of("", "ApplicationPath TemporaryPath ExportObjects ImportObjects ExportData ImportData DataFileInformation"),
        *_of(
            "", "Download DownloadFromStream Upload UploadIntoStream Exists Erase IsPathTemporary View ViewFromStream"
        ),
        *_of("Blob", "Export Import"),
    ],
    "it needs .NET": _of("", "CanLoadType GetDotNetType GetLastErrorObject IsNull"),
    "it needs a Business Central client": [
        *_of("", "CaptionClassTranslate GetDocumentUrl GetUrl ImportStreamWithUrlAccess"),
        *_of(_TYPE_HELPER, "GetAmountFormat GetAmountFormatDecimalPlaces GetAmountFormatWithUserLocale"),
        *_of(_TYPE_HELPER, "GetAmountFormatLCYWithUserLocale"),
        *_of("Report", "RunRequestPage"),
    ],
    "it needs a Business Central server's keys and credentials": [
        *_of("", "CreateEncryptionKey DeleteEncryptionKey ExportEncryptionKey ImportEncryptionKey Encrypt Decrypt"),
        *_of("", "ChangeUserPassword SetUserPassword SID SetDocumentServiceToken CheckLicenseFile SerialNumber"),
        *_of("HttpClient", "AddCertificate UseWindowsAuthentication UseDefaultNetworkWindowsAuthentication"),
    ],
    "it needs a Business Central server": [
        *_of("", "StartSession StopSession CopyCompany AlterKey ApplicationIdentifier"),
        *_of("", "EnableVerboseTelemetry LogAuditMessage LogSecurityAudit LogInternalError"),
        *_of("", "CodeCoverageInclude CodeCoverageLoad CodeCoverageLog CodeCoverageRefresh"),
        *_of("", "GetDefaultTableConnection SetDefaultTableConnection HasTableConnection"),
        *_of("", "RegisterTableConnection UnregisterTableConnection"),
        *_of("CompanyProperty", "ID"),
        *_of("Media", "ExportFile ExportStream FindOrphans ImportFile ImportStream"),
        *_of("MediaSet", "Count ExportFile FindOrphans ImportFile ImportStream Insert Item Remove"),
        *_of("SessionInformation", "AITokensUsed SqlRowsRead SqlStatementsExecuted"),
    ],
    "it needs an app package published on a Business Central server": [
        *_of("NavApp", "GetResource GetResourceAsJson GetResourceAsText ListResources LoadPackageData"),
        *_of("NavApp", "DeleteArchiveData GetArchiveRecordRef GetArchiveVersion RestoreArchiveData"),
        *_of("ModuleInfo", "Dependencies PackageId"),
    ],
    "it needs a Business Central server's list of Windows time zones": [
        *_of(_TYPE_HELPER, "GetTimezoneOffset ConvertDateTimeFromUTCToTimeZone"),
        *_of(_TYPE_HELPER, "ConvertDateTimeFromInputTimeZoneToClientTimezone"),
    ],
    "it needs the Base Application's table Field Buffer": _of(_TYPE_HELPER, "TransferFieldsWithValidate"),
}

REASONS = {title.lower(): reason for reason, titles in MISSING.items() for title in titles}
