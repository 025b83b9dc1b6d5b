"""Microsoft's documented methods that ToolBox does not run, by the reason. The checker refuses them by name."""

MISSING = {
    "it needs the file system, which AL cannot reach": """
        ApplicationPath TemporaryPath Blob.Export Blob.Import ExportObjects ImportObjects ExportData ImportData
        DataFileInformation
    """,
    "it needs .NET": "CanLoadType GetDotNetType GetLastErrorObject IsNull",
    "it needs a Business Central client": "CaptionClassTranslate GetDocumentUrl GetUrl ImportStreamWithUrlAccess",
    "it needs a Business Central server's keys and credentials": """
        CreateEncryptionKey DeleteEncryptionKey ExportEncryptionKey ImportEncryptionKey Encrypt Decrypt
        ChangeUserPassword SetUserPassword SID SetDocumentServiceToken CheckLicenseFile SerialNumber
        HttpClient.AddCertificate HttpClient.UseWindowsAuthentication HttpClient.UseDefaultNetworkWindowsAuthentication
    """,
    "it needs a Business Central server": """
        StartSession StopSession CopyCompany AlterKey ApplicationIdentifier EnableVerboseTelemetry LogAuditMessage
        LogSecurityAudit CodeCoverageInclude CodeCoverageLoad CodeCoverageLog CodeCoverageRefresh
        GetDefaultTableConnection SetDefaultTableConnection HasTableConnection RegisterTableConnection
        UnregisterTableConnection SessionInformation.AITokensUsed SessionInformation.SqlRowsRead
        SessionInformation.SqlStatementsExecuted CompanyProperty.ID
    """,
    "it needs an app package published on a Business Central server": """
        NavApp.GetResource NavApp.GetResourceAsJson NavApp.GetResourceAsText NavApp.ListResources NavApp.LoadPackageData
        NavApp.DeleteArchiveData NavApp.GetArchiveRecordRef NavApp.GetArchiveVersion NavApp.RestoreArchiveData
        ModuleInfo.Dependencies ModuleInfo.PackageId
    """,
}

REASONS = {name.lower(): reason for reason, names in MISSING.items() for name in names.split()}
